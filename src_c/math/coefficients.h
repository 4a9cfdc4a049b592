/* Written by generate_coefficients.py. Polynomials start with the constant term. */
#if PRECISION == 32
#define NATURAL_RATE ((exp_rate){0x1p+0f, 0x1.715476p+0f, 0x1.62e4p-1f, 0x1.7f7d1cp-20f})
#define GAUSSIAN_RATE ((exp_rate){-0x1p-1f, -0x1.715476p-1f, -0x1.63p+0f, 0x1.bd0106p-12f})
#define NEAR_GAUSSIAN_RATE ((exp_rate){-0x1.ffd7e4p-2f, -0x1.713786p-1f, -0x1.63p+0f, 0x0p+0f})
#define GELU_TANH_RATE ((exp_rate){-0x1.2444f2p-4f, -0x1.a5a7dp-4f, -0x1.36dap+3f, 0x1.549446p-16f})
#define HYTANA_RATE ((exp_rate){-0x1.439582p+0f, -0x1.d2d542p+0f, -0x1.18c4p-1f, -0x1.75f98ep-18f})
#define GELU_TANH_OFFSET_HIGH (0x1.65d2p+4f)
#define GELU_TANH_OFFSET_LOW (0x1.7b767cp-14f)
#define HYTANA_OFFSET_HIGH (0x1.ebp-2f)
#define HYTANA_OFFSET_LOW (-0x1.033d92p-14f)
#define GELU_MINIMUM (-0x1.80eadp-1f)
#define GELU_LOWEST (-0x1.5c19dcp-3f)
#define GELU_TANH_MINIMUM (-0x1.81429ep-1f)
#define GELU_TANH_LOWEST (-0x1.5c3e52p-3f)
#define HYTANA_MINIMUM (-0x1.22d7a6p+0f)
#define HYTANA_LOWEST (-0x1.613e34p-2f)
#define SWISH_MINIMUM (-0x1.474972p+0f)
#define SWISH_LOWEST (-0x1.1d25cep-2f)
#define MISH_MINIMUM (-0x1.31432cp+0f)
#define MISH_LOWEST (-0x1.3c4172p-2f)
ALIGNED UNUSED static const real EXPM1_SERIES[] = {0x1.fffffep-2f, 0x1.5554aep-3f, 0x1.555724p-5f,
                                                   0x1.1228e8p-7f, 0x1.6b635cp-10f};
ALIGNED UNUSED static const real SIN_SERIES[] = {-0x1.555544p-3f, 0x1.110d9ap-7f, -0x1.9f37dep-13f,
                                                 0x1.5ab832p-19f};
ALIGNED UNUSED static const real TANH_SHRINK_SERIES[] = {
    0x1.555556p-2f, -0x1.11112ap-3f, 0x1.ba1a6cp-5f, -0x1.65f9fp-6f,
    0x1.1e8924p-7f, -0x1.ac1dbcp-9f, 0x1.f88bep-11f, -0x1.40cec4p-13f};
ALIGNED UNUSED static const real CELU_GRADIENT_SERIES[] = {
    -0x1.fffffep-2f, -0x1.555558p-2f, -0x1.00005cp-3f,  -0x1.111072p-5f,
    -0x1.c6e642p-8f, -0x1.38303p-10f, -0x1.76b196p-13f, -0x1.7313dp-16f};
ALIGNED UNUSED static const real PI_PARTS[] = {0x1.921fb6p+1f, -0x1.777a5cp-24f, -0x1.ee59dap-49f};
ALIGNED UNUSED static const real ERFC_NUMERATOR[] = {
    -0x1.cef754p-2f, -0x1.ec37d6p-3f, -0x1.fb567ep-5f, -0x1.ac2d7p-8f, 0x1.b1c66p-16f};
ALIGNED UNUSED static const real ERFC_DENOMINATOR[] = {
    0x1p+0f, 0x1.aae3a6p-1f, 0x1.57f9fp-2f, 0x1.23a554p-4f, 0x1.bcc2eap-8f, -0x1.1a41aap-18f};
#if HAS_TABLES
ALIGNED UNUSED static const real EXP_POWERS[] = {
    0x1p+0f,        0x1.059b0ep+0f, 0x1.0b5586p+0f, 0x1.11301ep+0f, 0x1.172b84p+0f, 0x1.1d4874p+0f,
    0x1.2387a6p+0f, 0x1.29e9ep+0f,  0x1.306fep+0f,  0x1.371a74p+0f, 0x1.3dea64p+0f, 0x1.44e086p+0f,
    0x1.4bfdaep+0f, 0x1.5342b6p+0f, 0x1.5ab07ep+0f, 0x1.6247ecp+0f, 0x1.6a09e6p+0f, 0x1.71f75ep+0f,
    0x1.7a1148p+0f, 0x1.82589ap+0f, 0x1.8ace54p+0f, 0x1.93737cp+0f, 0x1.9c4918p+0f, 0x1.a5503cp+0f,
    0x1.ae89fap+0f, 0x1.b7f77p+0f,  0x1.c199bep+0f, 0x1.cb720ep+0f, 0x1.d5818ep+0f, 0x1.dfc974p+0f,
    0x1.ea4afap+0f, 0x1.f50766p+0f};
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1.000088p-1f, 0x1.55558ap-3f};
ALIGNED UNUSED static const real LOG1P_PIECES[] = {
    -0x1.fffff6p-2f, -0x1.fffe76p-2f, -0x1.fff42ap-2f, -0x1.ffda9ap-2f, -0x1.ffad52p-2f,
    -0x1.ff696p-2f,  -0x1.ff0ceep-2f, -0x1.fe970cp-2f, -0x1.fe076ap-2f, -0x1.fd5e3p-2f,
    -0x1.fc9be8p-2f, -0x1.fbc158p-2f, -0x1.facf7p-2f,  -0x1.f9c748p-2f, -0x1.f8aa02p-2f,
    -0x1.f778cep-2f, -0x1.f634e2p-2f, -0x1.f4df7p-2f,  -0x1.f379a4p-2f, -0x1.f204a6p-2f,
    -0x1.f08192p-2f, -0x1.eef17cp-2f, -0x1.ed5566p-2f, -0x1.ebae4ep-2f, -0x1.e9fd2p-2f,
    -0x1.e842bcp-2f, -0x1.e67ff8p-2f, -0x1.e4b59ep-2f, -0x1.e2e46ap-2f, -0x1.e10d1p-2f,
    -0x1.df3034p-2f, -0x1.ddc6cap-2f, 0x1.55468cp-2f,  0x1.54b84cp-2f,  0x1.531958p-2f,
    0x1.50a42cp-2f,  0x1.4d84b6p-2f,  0x1.49de2ep-2f,  0x1.45cd12p-2f,  0x1.41694ap-2f,
    0x1.3cc654p-2f,  0x1.37f438p-2f,  0x1.33006cp-2f,  0x1.2df5eep-2f,  0x1.28ddc2p-2f,
    0x1.23bf86p-2f,  0x1.1ea156p-2f,  0x1.198846p-2f,  0x1.147884p-2f,  0x1.0f757p-2f,
    0x1.0a81bcp-2f,  0x1.059fap-2f,   0x1.00d0d6p-2f,  0x1.f82d7ap-3f,  0x1.eee4a4p-3f,
    0x1.e5c8c4p-3f,  0x1.dcdae8p-3f,  0x1.d41bbap-3f,  0x1.cb8ba2p-3f,  0x1.c32ac4p-3f,
    0x1.baf9p-3f,    0x1.b2f618p-3f,  0x1.ab218ep-3f,  0x1.a55fap-3f,   -0x1.f38ce4p-3f,
    -0x1.d8d442p-3f, -0x1.b7e47p-3f,  -0x1.998c54p-3f, -0x1.7def08p-3f, -0x1.64cd9cp-3f,
    -0x1.4de326p-3f, -0x1.38f3fep-3f, -0x1.25c9bep-3f, -0x1.14347cp-3f, -0x1.040afap-3f,
    -0x1.ea50dcp-4f, -0x1.ced8aap-4f, -0x1.b574fp-4f,  -0x1.9df2e6p-4f, -0x1.8825d6p-4f,
    -0x1.73e614p-4f, -0x1.61102cp-4f, -0x1.4f844ap-4f, -0x1.3f2636p-4f, -0x1.2fdc76p-4f,
    -0x1.21903ap-4f, -0x1.142cc8p-4f, -0x1.079fap-4f,  -0x1.f7afdep-5f, -0x1.e18cd2p-5f,
    -0x1.ccba86p-5f, -0x1.b91fe6p-5f, -0x1.a6a5fcp-5f, -0x1.9538p-5f,   -0x1.84c2bcp-5f,
    -0x1.790532p-5f};
ALIGNED UNUSED static const real TANH_PIECES[] = {
    0x1.85efacp-1f,   0x1.b2523cp-1f,   0x1.cf6f98p-1f,   0x1.e1fbfap-1f,   0x1.ed9506p-1f,
    0x1.f4bfd6p-1f,   0x1.f92582p-1f,   0x1.fbd50ap-1f,   0x1.fd77d2p-1f,   0x1.ff112cp-1f,
    0x1.ffa818p-1f,   0x1.ffdfa8p-1f,   0x1.fff41ap-1f,   0x1.fffbap-1f,    0x1.fffe64p-1f,
    0x1.ffff68p-1f,   0x1.ffffc8p-1f,   0x1.fffff8p-1f,   0x1.fffffep-1f,   0x1p+0f,
    0x1p+0f,          0x1p+0f,          0x1p+0f,          0x1p+0f,          0x0p+0f,
    0x1.fd5992p-4f,   0x1.f597eap-3f,   0x1.6ef53ep-2f,   0x1.d9353ep-2f,   0x1.1bf47ep-1f,
    0x1.45323ep-1f,   0x1.68665p-1f,    0x1.ae0d7p-2f,    0x1.1f24f8p-2f,   0x1.7215c8p-3f,
    0x1.d22b62p-4f,   0x1.216274p-4f,   0x1.64145p-5f,    0x1.b3b398p-6f,   0x1.09a46ap-6f,
    0x1.433f4ep-7f,   0x1.dd44b6p-9f,   0x1.5f3658p-10f,  0x1.02321cp-11f,  0x1.7b4cecp-13f,
    0x1.142004p-14f,  0x1.95bebep-16f,  0x1.3bdb2ep-17f,  0x1.cdf9eep-19f,  0x1.80e08ap-21f,
    0x1.59a10cp-21f,  -0x1.3eb5ccp-24f, -0x1.590fd4p-27f, -0x1.7597a2p-30f, -0x1.947b56p-33f,
    -0x1.b5ecdep-36f, 0x1p+0f,          0x1.f81534p-1f,   0x1.e149bp-1f,    0x1.be3fb2p-1f,
    0x1.92a91ap-1f,   0x1.62853p-1f,    0x1.3173e8p-1f,   0x1.02508p-1f,    -0x1.47839ap-2f,
    -0x1.e72962p-3f,  -0x1.4ef1a2p-3f,  -0x1.b6bd1p-4f,   -0x1.16f28cp-4f,  -0x1.5c90c6p-5f,
    -0x1.ae2bcap-6f,  -0x1.0733f2p-6f,  -0x1.411852p-7f,  -0x1.dcbb3cp-9f,  -0x1.5badbap-10f,
    -0x1.f8d9b6p-12f, -0x1.6bbe28p-13f, -0x1.d4e88ep-15f, -0x1.527396p-16f, -0x1.bb0b48p-17f,
    -0x1.09cd6ep-18f, -0x1.04a6acp-19f, -0x1.be3bcap-19f, 0x1.e6f44p-22f,   0x1.079bbap-24f,
    0x1.1d676ep-27f,  0x1.35007ap-30f,  0x1.4e8d06p-33f,  0x1.44d58cp-22f,  -0x1.f58c3cp-4f,
    -0x1.d78aeap-3f,  -0x1.3fd142p-2f,  -0x1.7416c4p-2f,  -0x1.8961b8p-2f,  -0x1.841702p-2f,
    -0x1.6bd1bep-2f,  0x1.a8e07p-4f,    0x1.bc4882p-4f,   0x1.6735e6p-4f,   0x1.00cca4p-4f,
    0x1.586364p-5f,   0x1.c196acp-6f,   0x1.19a00ep-6f,   0x1.54195ap-7f,   0x1.a16808p-8f,
    0x1.3cb862p-9f,   0x1.b097ep-11f,   0x1.1dec6ap-12f,  0x1.5d83bcp-14f,  -0x1.72c514p-18f,
    -0x1.006f4p-18f,  0x1.a3e51p-16f,   0x1.e45b38p-19f,  0x1.f0e0f2p-19f,  0x1.f74a08p-18f,
    -0x1.19e1d4p-20f, -0x1.313058p-23f, -0x1.4a6c2ap-26f, -0x1.65be18p-29f, -0x1.835254p-32f,
    -0x1.555b0cp-2f,  -0x1.40314ap-2f,  -0x1.06e0c8p-2f,  -0x1.6e8f1cp-3f,  -0x1.86df42p-4f,
    -0x1.f08556p-7f,  0x1.619bb6p-5f,   0x1.5b4288p-4f,   0x1.9e699ap-6f,   -0x1.dab706p-7f,
    -0x1.99c994p-6f,  -0x1.744e84p-6f,  -0x1.1fdba2p-6f,  -0x1.bf919ep-7f,  -0x1.1b82d8p-7f,
    -0x1.1f0906p-8f,  -0x1.73d1d2p-9f,  -0x1.2f1f72p-10f, -0x1.33582ep-12f, -0x1.7d81eap-15f,
    0x1.228996p-16f,  0x1.4a4606p-14f,  0x1.11060ap-15f,  -0x1.5709a2p-15f, -0x1.3d72e2p-19f,
    -0x1.da4a48p-19f, -0x1.f5c2bcp-18f, 0x1.1ab5a8p-20f,  0x1.3215bp-23f,   0x1.4b6478p-26f,
    0x1.66caecp-29f,  0x1.847564p-32f,  0x1.e80ee6p-12f,  0x1.42d808p-4f,   0x1.1dbf8ap-3f,
    0x1.6204c6p-3f,   0x1.67b2b2p-3f,   0x1.de0b76p-4f,   0x1.6b75d2p-4f,   0x1.2adc8cp-5f,
    -0x1.194944p-5f,  -0x1.576938p-7f,  -0x1.303428p-15f, 0x1.9c1cdep-9f,   0x1.1079c6p-8f,
    0x1.6ed4a8p-8f,   0x1.c1da9p-9f,    0x1.4ac1ecp-11f,  0x1.6b9806p-11f,  0x1.597ba8p-12f,
    0x1.91ff0cp-16f,  -0x1.339e06p-15f, -0x1.410c44p-15f, -0x1.17d47ep-14f, -0x1.c772eap-16f,
    0x1.dd81dp-16f,   0x1.825a3cp-21f,  0x1.53d634p-20f,  0x1.6c9258p-19f,  -0x1.9b9676p-22f,
    -0x1.bd9e6ap-25f, -0x1.e276a8p-28f, -0x1.052d62p-30f, -0x1.1ac5a8p-33f, 0x1.0a46a2p-3f,
    0x1.ba7f8p-4f,    0x1.d4b88cp-5f,   -0x1.462068p-7f,  -0x1.1ba5f4p-4f,  0x1.65539ep-9f,
    -0x1.00221p-5f,   0x1.fb49p-7f};
ALIGNED UNUSED static const real GELU_PIECES[] = {
    0x1.0bd0bp-1f,    0x1.274d78p-1f,   0x1.3bf866p-1f,   0x1.4bc796p-1f,   0x1.580ffp-1f,
    0x1.61bd6cp-1f,   0x1.69765cp-1f,   0x1.6fb1f2p-1f,   0x1.74c6f2p-1f,   0x1.7c6d6p-1f,
    0x1.81c2a8p-1f,   0x1.8590a6p-1f,   0x1.8852bap-1f,   0x1.8a572ap-1f,   0x1.8bd152p-1f,
    0x1.8ce3dep-1f,   0x1.8da6d6p-1f,   0x1.8e7d8p-1f,    0x1.8ead6ep-1f,   0x1.8e67c2p-1f,
    0x1.8dc992p-1f,   0x1.8ce504p-1f,   0x1.8bc5e8p-1f,   0x1.8a7446p-1f,   0x0p+0f,
    0x1.d0aee2p-4f,   0x1.a7f6fep-3f,   0x1.2387aap-2f,   0x1.65fefap-2f,   0x1.9ddf04p-2f,
    0x1.cd1e0cp-2f,   0x1.f54a46p-2f,   0x1.fc605ap-3f,   0x1.7aedbap-3f,   0x1.1f91b4p-3f,
    0x1.bba3d6p-4f,   0x1.5b47b4p-4f,   0x1.13809ep-4f,   0x1.ba62bep-5f,   0x1.67010cp-5f,
    0x1.26230ep-5f,   0x1.94cfb4p-6f,   0x1.1dfeb2p-6f,   0x1.9c05bcp-7f,   0x1.2c6dd8p-7f,
    0x1.b865bp-8f,    0x1.4198e8p-8f,   0x1.cedb6p-9f,    0x1.42a9p-9f,     0x1.e2bfb8p-11f,
    -0x1.0f770ep-13f, -0x1.d6a262p-11f, -0x1.876de8p-10f, -0x1.037d1cp-9f,  -0x1.3988a4p-9f,
    -0x1.68ee22p-9f,  0x1p+0f,          0x1.a4e09cp-1f,   0x1.5c5394p-1f,   0x1.22290ap-1f,
    0x1.e66ea2p-2f,   0x1.9a2b3cp-2f,   0x1.5bd52ep-2f,   0x1.2893ap-2f,    -0x1.34867p-3f,
    -0x1.af2304p-4f,  -0x1.33908p-4f,   -0x1.bf034cp-5f,  -0x1.4a2e6ep-5f,  -0x1.f0bc02p-6f,
    -0x1.7b4976p-6f,  -0x1.251ec8p-6f,  -0x1.c9f888p-7f,  -0x1.233f46p-7f,  -0x1.80b7ap-8f,
    -0x1.089ca2p-8f,  -0x1.7627e2p-9f,  -0x1.123694p-9f,  -0x1.9a5ecep-10f, -0x1.3bf16ap-10f,
    -0x1.f1ef2cp-11f, -0x1.462f2ap-11f, -0x1.d0924ap-12f, -0x1.5e9a8ap-12f, -0x1.1989f8p-12f,
    -0x1.cc8438p-13f, -0x1.8d71eep-13f, -0x1.5fef12p-13f, -0x1.988436p-1f,  -0x1.4429bp-1f,
    -0x1.03083p-1f,   -0x1.a0b3c4p-2f,  -0x1.516eaep-2f,  -0x1.131126p-2f,  -0x1.c3096ep-3f,
    -0x1.73f8a2p-3f,  0x1.2f1a66p-4f,   0x1.8bc37ep-5f,   0x1.0b4ee8p-5f,   0x1.6f538ap-6f,
    0x1.f6b6ap-7f,    0x1.713f5p-7f,    0x1.15617ap-7f,   0x1.95da74p-8f,   0x1.1f8ceep-8f,
    0x1.54d92ep-9f,   0x1.8dd81cp-10f,  0x1.026274p-10f,  0x1.39a5fep-11f,  0x1.c297aap-12f,
    0x1.21bba8p-12f,  0x1.a3996cp-13f,  0x1.358f0ap-13f,  0x1.342fe4p-14f,  0x1.882e0ap-15f,
    0x1.d7bf16p-16f,  0x1.795412p-16f,  0x1.9a8e32p-18f,  0x1.671d3cp-19f,  -0x1.3cc5d4p-21f,
    0x1.ffc6a8p-2f,   0x1.8a3074p-2f,   0x1.3167bp-2f,    0x1.d9248ap-3f,   0x1.72efaap-3f,
    0x1.2827fcp-3f,   0x1.d65ee8p-4f,   0x1.780c3ap-4f,   -0x1.fe0bap-6f,   -0x1.1f58ap-6f,
    -0x1.7988bep-7f,  -0x1.ebabe6p-8f,  -0x1.d56b9ap-9f,  -0x1.ec3e76p-9f,  -0x1.f86708p-9f,
    -0x1.5b7e8p-9f,   -0x1.2852cp-10f,  -0x1.84f6fp-11f,  -0x1.4f0668p-12f, -0x1.09f48p-12f,
    -0x1.33d6fap-14f, -0x1.b19304p-14f, -0x1.fb5f26p-16f, -0x1.027084p-15f, -0x1.aa23a2p-16f,
    -0x1.76bfc4p-18f, -0x1.c16aecp-18f, -0x1.b43b58p-19f, -0x1.aa07p-18f,   0x1.411bep-18f,
    0x1.4d2824p-18f,  0x1.9b958cp-18f,  -0x1.0e9be4p-2f,  -0x1.9cc302p-3f,  -0x1.36abd4p-3f,
    -0x1.a06bc6p-4f,  -0x1.31c308p-4f,  -0x1.18b6aap-4f,  -0x1.a4ddfep-5f,  -0x1.40467p-5f,
    0x1.3e6438p-7f,   0x1.870d66p-9f,   0x1.1f3baep-9f,   0x1.546ebep-10f,  -0x1.49e1f8p-10f,
    0x1.103298p-10f,  0x1.4a4f06p-9f,   0x1.b8b2d8p-10f,  0x1.5c37aap-13f,  0x1.81c48cp-13f,
    0x1.fe3b06p-16f,  0x1.10c73ep-14f,  -0x1.4d4872p-16f, 0x1.e38734p-16f,  -0x1.136c04p-17f,
    0x1.2ac56ap-19f,  0x1.ddf558p-19f,  -0x1.c3074cp-21f, 0x1.dbd716p-21f,  0x1.423674p-22f,
    0x1.deab8p-20f,   -0x1.151908p-19f, -0x1.0e1d4ep-19f, -0x1.3d9654p-19f, 0x1.c1a83ep-4f,
    0x1.762cbp-4f,    0x1.10bae8p-4f,   0x1.456376p-7f,   -0x1.15785ep-9f,  0x1.efb66ap-6f,
    0x1.276076p-6f,   0x1.67586p-7f};
ALIGNED UNUSED static const real GELU_SLOPE_PIECES[] = {
    -0x1.194746p-3f,  -0x1.12482ep-2f,  -0x1.91eae4p-2f,  -0x1.067d9ap-1f,  -0x1.42405ap-1f,
    -0x1.7c9de4p-1f,  -0x1.b5dd92p-1f,  -0x1.ee351ap-1f,  -0x1.12e6b8p+0f,  -0x1.499c08p+0f,
    -0x1.7f686ep+0f,  -0x1.b48462p+0f,  -0x1.e9148ap+0f,  -0x1.0e9898p+1f,  -0x1.287554p+1f,
    -0x1.422606p+1f,  -0x1.5bae66p+1f,  -0x1.8e4f3p+1f,   -0x1.c06218p+1f,  -0x1.f1e964p+1f,
    -0x1.117164p+2f,  -0x1.29a4a8p+2f,  -0x1.418b32p+2f,  -0x1.59214p+2f,   0x1p-1f,
    0x1.9d9e6p-2f,    0x1.41d62ap-2f,   0x1.d70836p-3f,   0x1.337dap-3f,    0x1.2f281p-4f,
    0x1.0cdf1cp-10f,  -0x1.1bd5ecp-4f,  -0x1.12865ap-1f,  -0x1.04b73p-1f,   -0x1.f498e8p-2f,
    -0x1.e4971ep-2f,  -0x1.d8138ep-2f,  -0x1.ce22d6p-2f,  -0x1.c61fp-2f,    -0x1.bf900cp-2f,
    -0x1.ba1f8ap-2f,  -0x1.b1a9fap-2f,  -0x1.ab65aep-2f,  -0x1.a689a2p-2f,  -0x1.a298e4p-2f,
    -0x1.9f45fp-2f,   -0x1.9c5fa2p-2f,  -0x1.99bfbcp-2f,  -0x1.97518ap-2f,  -0x1.92c74ap-2f,
    -0x1.8e694ap-2f,  -0x1.8a07acp-2f,  -0x1.85878p-2f,   -0x1.80d728p-2f,  -0x1.7bef4ep-2f,
    -0x1.76c772p-2f,  -0x1.988444p-1f,  -0x1.7b7b0cp-1f,  -0x1.6387aap-1f,  -0x1.4fa3bp-1f,
    -0x1.3f03ap-1f,   -0x1.31081ep-1f,  -0x1.2533d4p-1f,  -0x1.1b2308p-1f,  0x1.fdf818p-5f,
    0x1.7d4166p-5f,   0x1.225f84p-5f,   0x1.c273acp-6f,   0x1.62f3a2p-6f,   0x1.1c27f4p-6f,
    0x1.ce7c6p-7f,    0x1.7d2e3cp-7f,   0x1.3df602p-7f,   0x1.cc38dcp-8f,   0x1.5d261p-8f,
    0x1.162856p-8f,   0x1.cb1d68p-9f,   0x1.87eeaep-9f,   0x1.5fe34ap-9f,   0x1.3ef916p-9f,
    0x1.2d3964p-9f,   0x1.19d514p-9f,   0x1.161c3p-9f,    0x1.1ad95ap-9f,   0x1.25582p-9f,
    0x1.313a6p-9f,    0x1.41e0fap-9f,   0x1.51df86p-9f,   0x1.ffc636p-3f,   0x1.a4b9ap-3f,
    0x1.5c596ep-3f,   0x1.22460cp-3f,   0x1.e6c984p-4f,   0x1.9a987ap-4f,   0x1.5c7256p-4f,
    0x1.294f92p-4f,   -0x1.940a62p-6f,  -0x1.1b8856p-6f,  -0x1.9289f8p-7f,  -0x1.252294p-7f,
    -0x1.ac3a76p-8f,  -0x1.3ebb6p-8f,   -0x1.f1f424p-9f,  -0x1.812416p-9f,  -0x1.22841cp-9f,
    -0x1.673ep-10f,   -0x1.c6aafcp-11f, -0x1.3f101cp-11f, -0x1.9505f2p-12f, -0x1.add05cp-13f,
    -0x1.97c51cp-13f, -0x1.10ce98p-14f, -0x1.1b894ep-14f, -0x1.35d44ep-16f, 0x1.01f8b2p-17f,
    0x1.b28f22p-16f,  0x1.0b843cp-15f,  0x1.b31c28p-15f,  0x1.5098dcp-15f,  0x1.79a4cp-15f,
    -0x1.0e75fp-3f,   -0x1.ac9454p-4f,  -0x1.58054p-4f,   -0x1.14f86cp-4f,  -0x1.c0151cp-5f,
    -0x1.6b8594p-5f,  -0x1.2a995cp-5f,  -0x1.eb4382p-6f,  0x1.ecff1ep-8f,   0x1.5076b4p-8f,
    0x1.be04bap-9f,   0x1.3c84c2p-9f,   0x1.a07fdap-10f,  0x1.1c49fp-10f,   0x1.009414p-10f,
    0x1.8de874p-11f,  0x1.ceb548p-12f,  0x1.0581b4p-12f,  0x1.241c9ap-13f,  0x1.fac77ep-14f,
    0x1.f638e4p-15f,  -0x1.56e664p-17f, 0x1.6b87ccp-15f,  -0x1.d6b0ap-16f,  0x1.42770ep-17f,
    0x1.3a13fep-18f,  0x1.654f9p-19f,   0x1.f936cap-23f,  0x1.0c673cp-20f,  -0x1.87b9cap-18f,
    0x1.4ef9fep-21f,  -0x1.df2b5ep-21f, 0x1.c14754p-5f,   0x1.55f154p-5f,   0x1.147d56p-5f,
    0x1.b3cf02p-6f,   0x1.541794p-6f,   0x1.028174p-6f,   0x1.a4a45p-7f,    0x1.4992c2p-7f};
#else
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1.fffff8p-2f, 0x1.55548ep-3f, 0x1.555b9ap-5f,
                                                 0x1.123bfp-7f, 0x1.684fe4p-10f};
ALIGNED UNUSED static const real LOG1P_SERIES[] = {
    -0x1.ffffccp-2f, 0x1.554d22p-2f,  -0x1.ff160ap-3f, 0x1.9305f6p-3f, -0x1.39818cp-3f,
    0x1.b23326p-4f,  -0x1.d1f56ap-5f, 0x1.443a38p-6f,  -0x1.a6f30ap-9f};
#endif
#endif
#if PRECISION == 64
#define NATURAL_RATE                                                                               \
    ((exp_rate){0x1p+0, 0x1.71547652b82fep+0, 0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43})
#define GAUSSIAN_RATE                                                                              \
    ((exp_rate){-0x1p-1, -0x1.71547652b82fep-1, -0x1.62e42fefap+0, -0x1.cf79abc9e3b3ap-39})
#define NEAR_GAUSSIAN_RATE                                                                         \
    ((exp_rate){-0x1.ffd7e31010c2ap-2, -0x1.713786d9c7c09p-1, -0x1.63p+0, 0x0p+0})
#define GELU_TANH_RATE                                                                             \
    ((exp_rate){-0x1.2444f2a4d8b4bp-4, -0x1.a5a7cf7572a98p-4, -0x1.36d9d56d77p+3,                  \
                -0x1.4921390cf500dp-39})
#define HYTANA_RATE                                                                                \
    ((exp_rate){-0x1.4395810624dd3p+0, -0x1.d2d54197a9531p+0, -0x1.18c4bafcc7p-1,                  \
                -0x1.e2836b41a83ddp-45})
#define GELU_TANH_OFFSET_HIGH (0x1.65d25edd9ed8p+4)
#define GELU_TANH_OFFSET_LOW (0x1.fd4f2671c239cp-48)
#define HYTANA_OFFSET_HIGH (0x1.eaefcc26e2p-2)
#define HYTANA_OFFSET_LOW (0x1.abbf309b8b578p-43)
#define GELU_MINIMUM (-0x1.80ead197f00b3p-1)
#define GELU_LOWEST (-0x1.5c19dd4b1a3fbp-3)
#define GELU_TANH_MINIMUM (-0x1.81429f9e97e4cp-1)
#define GELU_TANH_LOWEST (-0x1.5c3e533586d19p-3)
#define HYTANA_MINIMUM (-0x1.22d7a7240e17cp+0)
#define HYTANA_LOWEST (-0x1.613e34ddfe0adp-2)
#define SWISH_MINIMUM (-0x1.474973c84120bp+0)
#define SWISH_LOWEST (-0x1.1d25cf210482dp-2)
#define MISH_MINIMUM (-0x1.31432c0d12d84p+0)
#define MISH_LOWEST (-0x1.3c417299f9f84p-2)
ALIGNED UNUSED static const real EXPM1_SERIES[] = {0x1p-1,
                                                   0x1.5555555555559p-3,
                                                   0x1.555555555554cp-5,
                                                   0x1.111111110f64bp-7,
                                                   0x1.6c16c16c1b327p-10,
                                                   0x1.a01a01b00a52p-13,
                                                   0x1.a01a018b482d1p-16,
                                                   0x1.71ddf7f822582p-19,
                                                   0x1.27e51969ca95fp-22,
                                                   0x1.af5f5e1bfc32ap-26,
                                                   0x1.1f107d14a1626p-29};
ALIGNED UNUSED static const real SIN_SERIES[] = {
    -0x1.5555555555555p-3,  0x1.11111111110c8p-7,  -0x1.a01a01a014d71p-13, 0x1.71de3a52a0ce7p-19,
    -0x1.ae6454d487f06p-26, 0x1.6123cd0d720efp-33, -0x1.ae43864cf9675p-41, 0x1.8832dec476f43p-49};
ALIGNED UNUSED static const real TANH_SHRINK_SERIES[] = {
    0x1.5555555555555p-2,  -0x1.1111111111068p-3,  0x1.ba1ba1ba1074dp-5,  -0x1.664f488022c2ap-6,
    0x1.226e3507d5b83p-7,  -0x1.d6d3c2fac7a55p-9,  0x1.7da2a552a985ap-10, -0x1.3550f3e1336bbp-11,
    0x1.f519238f67c6bp-13, -0x1.94789c0caa8aap-14, 0x1.41ae5bfd349b2p-15, -0x1.e8a26688c4e74p-17,
    0x1.4c995948b7cbbp-18, -0x1.6e21f1b1697f6p-20, 0x1.1607476f9ed93p-22, -0x1.a66ba314b68c6p-26};
ALIGNED UNUSED static const real CELU_GRADIENT_SERIES[] = {-0x1p-1,
                                                           -0x1.5555555555556p-2,
                                                           -0x1.ffffffffffffbp-4,
                                                           -0x1.1111111111044p-5,
                                                           -0x1.c71c71c71cd1ap-8,
                                                           -0x1.381381382537dp-10,
                                                           -0x1.6c16c16bcbcep-13,
                                                           -0x1.71de3a3ff1ccep-16,
                                                           -0x1.4ce19b1acaf46p-19,
                                                           -0x1.0cfec3611c44bp-22,
                                                           -0x1.8a8681f1ed2c3p-26,
                                                           -0x1.08d277b826adap-29,
                                                           -0x1.47f42a948fe4p-33,
                                                           -0x1.7e9c5da75ebcfp-37,
                                                           -0x1.94152cd4a9b5dp-41};
ALIGNED UNUSED static const real PI_PARTS[] = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53,
                                               -0x1.f1976b7ed8fbcp-109};
ALIGNED UNUSED static const real ERFC_NUMERATOR[] = {
    -0x1.cef759857939p-2,   -0x1.1bb1a86c8139ap-1, -0x1.5a3a1d689b17ap-2,  -0x1.0af4222ad384bp-3,
    -0x1.19216aed8eab5p-5,  -0x1.9beef59f25364p-8, -0x1.99a9c1c2fa2f9p-11, -0x1.fa0e18d96d3f5p-15,
    -0x1.26036704d0af1p-19, 0x1.127733365cf56p-27};
ALIGNED UNUSED static const real ERFC_DENOMINATOR[] = {0x1p+0,
                                                       0x1.8719345b73f6p+0,
                                                       0x1.280e2c995ffcdp+0,
                                                       0x1.1ccc36ae1abb9p-1,
                                                       0x1.7bb8b5ecd58b9p-3,
                                                       0x1.6a39dca975f5p-5,
                                                       0x1.ee32c04cfeb98p-8,
                                                       0x1.d2540180bde21p-11,
                                                       0x1.160fc8c2ade94p-14,
                                                       0x1.43809cdbb4d72p-19,
                                                       0x1.78dccbb0b3149p-53};
#if HAS_TABLES
ALIGNED UNUSED static const real EXP_POWERS[] = {0x1p+0,
                                                 0x1.0b5586cf9890fp+0,
                                                 0x1.172b83c7d517bp+0,
                                                 0x1.2387a6e756238p+0,
                                                 0x1.306fe0a31b715p+0,
                                                 0x1.3dea64c123422p+0,
                                                 0x1.4bfdad5362a27p+0,
                                                 0x1.5ab07dd485429p+0,
                                                 0x1.6a09e667f3bcdp+0,
                                                 0x1.7a11473eb0187p+0,
                                                 0x1.8ace5422aa0dbp+0,
                                                 0x1.9c49182a3f09p+0,
                                                 0x1.ae89f995ad3adp+0,
                                                 0x1.c199bdd85529cp+0,
                                                 0x1.d5818dcfba487p+0,
                                                 0x1.ea4afa2a490dap+0};
ALIGNED UNUSED static const real EXP_POWER_ERRORS[] = {0x0p+0,
                                                       0x1.79aa65d837b6dp-54,
                                                       -0x1.01b15eaa59348p-55,
                                                       0x1.68efde3a8a894p-54,
                                                       0x1.34d754db0abb6p-55,
                                                       0x1.59f48a72a4c6dp-55,
                                                       0x1.690cebb7aafbp-56,
                                                       0x1.063e1e21c5409p-54,
                                                       -0x1.3b3efbf5e2228p-54,
                                                       -0x1.b32dcb94da51dp-56,
                                                       0x1.db72fc1f0eab4p-55,
                                                       0x1.1affc2b91ce27p-56,
                                                       0x1.c1a7792cb3387p-55,
                                                       0x1.36eae30af0cb3p-56,
                                                       0x1.4a385a63d07a7p-56,
                                                       -0x1.ff7128fd391fp-55};
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1.fffffffffff7dp-2, 0x1.555555548ad48p-3,
                                                 0x1.5555555bbcfe1p-5, 0x1.11123d896d4eap-7,
                                                 0x1.6c12e2a236072p-10};
ALIGNED UNUSED static const real LOG1P_PIECES[] = {
    -0x1.ffffffffffffep-2, -0x1.ffffffffb8e49p-2, -0x1.ffffffc16d785p-2, -0x1.fffffba419123p-2,
    -0x1.ffffe21c909f6p-2, -0x1.ffff84878fad5p-2, -0x1.fffe8ae730456p-2, -0x1.fffc6f13ade77p-2,
    -0x1.fff87f90be927p-2, -0x1.fff1e7df3ff13p-2, -0x1.ffe7bba2040fp-2,  -0x1.ffd9025eabbc3p-2,
    -0x1.ffc4c25d76422p-2, -0x1.ffaa09d6ea27p-2,  -0x1.ff87f61ebe70cp-2, -0x1.ff68eb579b4d3p-2,
    0x1.5555555554db3p-2,  0x1.5555552f571ap-2,   0x1.555546076a731p-2,  0x1.5554a0e631e51p-2,
    0x1.5551b3ba9e0b3p-2,  0x1.554946d066593p-2,  0x1.5536ccc1db455p-2,  0x1.5514e6ad6abcbp-2,
    0x1.54ddfbc31ecc8p-2,  0x1.548cbb9ed195ep-2,  0x1.541c7b4499a7cp-2,  0x1.53896be29322ap-2,
    0x1.52d0b1adf248ap-2,  0x1.51f0634e945b2p-2,  0x1.50e779d3f2598p-2,  0x1.5004eae4467e2p-2,
    -0x1.fffffffec1a23p-3, -0x1.ffffee97e0e0cp-3, -0x1.fffcb9b4d928ep-3, -0x1.ffe659c7fb016p-3,
    -0x1.ff9c626f99e63p-3, -0x1.fef56bd5c26efp-3, -0x1.fdc8b25db88d4p-3, -0x1.fbf4e35eb09fap-3,
    -0x1.f96347bc5dd12p-3, -0x1.f6082e6415734p-3, -0x1.f1e1baa81a74bp-3, -0x1.ecf5fb40a0d85p-3,
    -0x1.e750dbb4e3ba6p-3, -0x1.e1023f6019bb1p-3, -0x1.da1c68f366b68p-3, -0x1.d492dc7b15e13p-3,
    0x1.999998d0e4d91p-3,  0x1.99975d01f3071p-3,  0x1.99663ed4bc4bap-3,  0x1.988cb2a97f94ep-3,
    0x1.9682c5b206f71p-3,  0x1.92e8d0ae51a67p-3,  0x1.8d965216b83dap-3,  0x1.869245f43aa68p-3,
    0x1.7e046126846e1p-3,  0x1.7426dcdff656p-3,   0x1.693b7e3ecfd1fp-3,  0x1.5d8423d3527f9p-3,
    0x1.513e3fde08bd3p-3,  0x1.44a07629b22f7p-3,  0x1.37d9aa6ff4428p-3,  0x1.2e39818adecbfp-3,
    -0x1.55550f3fd4083p-3, -0x1.552810e912dedp-3, -0x1.535aca9aa486p-3,  -0x1.4e595d688d6c8p-3,
    -0x1.45ac2a79c6bcp-3,  -0x1.39b3d0c93244dp-3, -0x1.2b33fe99d08b7p-3, -0x1.1b04466e30df4p-3,
    -0x1.09e7a7abccfdp-3,  -0x1.f0fa0897f5f2fp-4, -0x1.ce79e62220877p-4, -0x1.acfb5ad0fb6c1p-4,
    -0x1.8cf239c039fcap-4, -0x1.6ea61f4db0c65p-4, -0x1.523d7564899e9p-4, -0x1.3e285bc426becp-4,
    0x1.2483fd42c862fp-3,  0x1.224e2eb835fefp-3,  0x1.17e574af6eb4ap-3,  0x1.06069984a6063p-3,
    0x1.df817dac6fb3dp-4,  0x1.af9bdb1659d8cp-4,  0x1.801b17c5d0637p-4,  0x1.533925ffb67dbp-4,
    0x1.2a1965cae0b52p-4,  0x1.052b180aa10edp-4,  0x1.c8e2a21563184p-5,  0x1.8f66278943a9fp-5,
    0x1.5d339333f0d0fp-5,  0x1.3187740b97972p-5,  0x1.0b9d7047ee455p-5,  0x1.e4f14cf8ee2afp-6,
    -0x1.fc99569d3f58cp-4, -0x1.dbb46442d1b43p-4, -0x1.9707dc21049c6p-4, -0x1.4f668ea75bb2dp-4,
    -0x1.0f884bbb67ba8p-4, -0x1.b43eaa7c5f9abp-5, -0x1.5d9882ab86eabp-5, -0x1.1859089094dd1p-5,
    -0x1.c2c1356ea4c89p-6, -0x1.6baa2ca39a8c5p-6, -0x1.26a1d00e228b3p-6, -0x1.df92a678430e1p-7,
    -0x1.88225020992c9p-7, -0x1.422876d6a6535p-7, -0x1.09ea79a55714ep-7, -0x1.cddcf23b91a6fp-8,
    0x1.8eb1c9a4bb083p-4,  0x1.1c2e1a63e9cf5p-4,  0x1.70857a8858094p-5,  0x1.e85a17f807fcp-6,
    0x1.4a877fe267ae4p-6,  0x1.c83339c75849ep-7,  0x1.406e7d90b8b63p-7,  0x1.c96ca56d436acp-8,
    0x1.4b506ba045582p-8,  0x1.e66f00ad005c5p-9,  0x1.6986b7aa1510ap-9,  0x1.0fc54ee3bf767p-9,
    0x1.9ced22c3f47e5p-10, 0x1.3cc80c542cddep-10, 0x1.ea7d1238a342ap-11, 0x1.97076a415666ep-11};
#else
ALIGNED UNUSED static const real EXP_SERIES[] = {
    0x1.000000000000cp-1,  0x1.5555555555515p-3,  0x1.555555554fe4p-5,   0x1.111111112119bp-7,
    0x1.6c16c185f760fp-10, 0x1.a01a014dbc99ep-13, 0x1.a01995e460d9dp-16, 0x1.71ded720eda62p-19,
    0x1.28b0d4566b2bbp-22, 0x1.adfa45d221166p-26};
ALIGNED UNUSED static const real LOG1P_SERIES[] = {
    -0x1.fffffffffffebp-2, 0x1.5555555554579p-2, -0x1.ffffffff77371p-3,  0x1.99999986976dep-3,
    -0x1.555553ba6d193p-3, 0x1.249231fad42edp-3, -0x1.fffe25c67e104p-4,  0x1.c70e6a45ca1c2p-4,
    -0x1.99488e357df12p-4, 0x1.72efb03a572d9p-4, -0x1.503869109a197p-4,  0x1.2c50827ba42a8p-4,
    -0x1.01c9e3090ae97p-4, 0x1.9ac714d3777d2p-5, -0x1.23a4a894fe66dp-5,  0x1.61637a6910771p-6,
    -0x1.5d041aa7510e6p-7, 0x1.0a604160caf5ep-8, -0x1.24379020adca2p-10, 0x1.979960993c394p-13,
    -0x1.0e637d492286ap-16};
#endif
#endif
