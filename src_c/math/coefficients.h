/* Written by generate_coefficients.py. Polynomials start with the constant term. */
#if ACCURACY == 16
#define NATURAL_RATE ((exp_rate){0x1p+0f, 0x1.715476p+0f, 0x1.62e4p-1f, 0x1.7f7d1cp-20f})
#define GAUSSIAN_RATE ((exp_rate){-0x1p-1f, -0x1.715476p-1f, -0x1.63p+0f, 0x1.bd0106p-12f})
#define NEAR_GAUSSIAN_RATE ((exp_rate){-0x1.ffd7e4p-2f, -0x1.713786p-1f, -0x1.63p+0f, 0x0p+0f})
#define GELU_TANH_RATE ((exp_rate){0x1.2444f2p-4f, 0x1.a5a7dp-4f, 0x1.36cp+3f, 0x1.9d56d8p-9f})
#define GELU_TANH_DECAY_RATE                                                                       \
    ((exp_rate){-0x1.2444f2p-4f, -0x1.a5a7dp-4f, -0x1.36cp+3f, -0x1.9d56d8p-9f})
#define HYTANA_RATE ((exp_rate){-0x1.439582p+0f, -0x1.d2d542p+0f, -0x1.18cp-1f, -0x1.2ebf32p-15f})
#define LN2_PARTS 1687
#define LN2_PART (0x1.aed596p-12f)
#define EXP_VANISHES (-0x1.9fe368p+6f)
#define GELU_TANH_OFFSET_HIGH (0x1.65d2p+4f)
#define GELU_TANH_OFFSET_LOW (0x1.7b767cp-14f)
#define HYTANA_OFFSET_HIGH (0x1.ebp-2f)
#define HYTANA_OFFSET_LOW (-0x1.033d92p-14f)
#define GELU_MINIMUM (-0x1.80eadp-1f)
#define GELU_LOWEST (-0x1.5c19dcp-3f)
#define GELU_CONVEX -0x1.6a09e6p+0f, 0x1.6a09e6p+0f
#define GELU_TANH_MINIMUM (-0x1.81429ep-1f)
#define GELU_TANH_LOWEST (-0x1.5c3e52p-3f)
#define GELU_TANH_CONVEX -0x1.6b2314p+0f, 0x1.6b2314p+0f
#define HYTANA_MINIMUM (-0x1.22d7a6p+0f)
#define HYTANA_LOWEST (-0x1.613e34p-2f)
#define HYTANA_CONVEX -0x1.0914d6p+1f, 0x1.c6bc3ep+0f
#define SWISH_MINIMUM (-0x1.474972p+0f)
#define SWISH_LOWEST (-0x1.1d25cep-2f)
#define SWISH_CONVEX -0x1.331e22p+1f, 0x1.331e22p+1f
#define MISH_MINIMUM (-0x1.31432cp+0f)
#define MISH_LOWEST (-0x1.3c4172p-2f)
#define MISH_CONVEX -0x1.20d0fp+1f, 0x1.7d9612p+0f
ALIGNED UNUSED static const real EXPM1_SERIES[] = {0x1.00040ep-1f, 0x1.570b5ap-3f, 0x1.53a916p-5f};
ALIGNED UNUSED static const real SIN_SERIES[] = {-0x1.555544p-3f, 0x1.110d9ap-7f, -0x1.9f37dep-13f,
                                                 0x1.5ab832p-19f};
ALIGNED UNUSED static const real TANH_SHRINK_SERIES[] = {
    0x1.555556p-2f, -0x1.11112ap-3f, 0x1.ba1a6cp-5f, -0x1.65f9fp-6f,
    0x1.1e8924p-7f, -0x1.ac1dbcp-9f, 0x1.f88bep-11f, -0x1.40cec4p-13f};
ALIGNED UNUSED static const real CELU_GRADIENT_SERIES[] = {
    -0x1.fffffep-2f, -0x1.555558p-2f, -0x1.00005cp-3f,  -0x1.111072p-5f,
    -0x1.c6e642p-8f, -0x1.38303p-10f, -0x1.76b196p-13f, -0x1.7313dp-16f};
ALIGNED UNUSED static const real PI_PARTS[] = {0x1.921fb6p+1f, -0x1.777a5cp-24f, -0x1.ee59dap-49f};
ALIGNED UNUSED static const real ERFC_NUMERATOR[] = {-0x1.cf335cp-2f, -0x1.7bed9cp-4f};
ALIGNED UNUSED static const real ERFC_DENOMINATOR[] = {0x1p+0f, 0x1.03ee52p-1f, 0x1.a56c32p-4f};
#if TABLE_SIZE == 32
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1p+0f};
ALIGNED UNUSED static const real EXP_POWERS[] = {
    0x1p+0f,        0x1.059b0ep+0f, 0x1.0b5586p+0f, 0x1.11301ep+0f, 0x1.172b84p+0f, 0x1.1d4874p+0f,
    0x1.2387a6p+0f, 0x1.29e9ep+0f,  0x1.306fep+0f,  0x1.371a74p+0f, 0x1.3dea64p+0f, 0x1.44e086p+0f,
    0x1.4bfdaep+0f, 0x1.5342b6p+0f, 0x1.5ab07ep+0f, 0x1.6247ecp+0f, 0x1.6a09e6p+0f, 0x1.71f75ep+0f,
    0x1.7a1148p+0f, 0x1.82589ap+0f, 0x1.8ace54p+0f, 0x1.93737cp+0f, 0x1.9c4918p+0f, 0x1.a5503cp+0f,
    0x1.ae89fap+0f, 0x1.b7f77p+0f,  0x1.c199bep+0f, 0x1.cb720ep+0f, 0x1.d5818ep+0f, 0x1.dfc974p+0f,
    0x1.ea4afap+0f, 0x1.f50766p+0f};
ALIGNED UNUSED static const real_bits EXP_POWER_OFFSETS[] = {
    (real_bits)0,       (real_bits)-78457,  (real_bits)-152893, (real_bits)-223217,
    (real_bits)-289342, (real_bits)-351174, (real_bits)-408621, (real_bits)-461584,
    (real_bits)-509968, (real_bits)-553670, (real_bits)-592590, (real_bits)-626621,
    (real_bits)-655657, (real_bits)-679589, (real_bits)-698305, (real_bits)-711690,
    (real_bits)-719629, (real_bits)-722001, (real_bits)-718684, (real_bits)-709555,
    (real_bits)-694486, (real_bits)-673346, (real_bits)-646004, (real_bits)-612322,
    (real_bits)-572163, (real_bits)-525384, (real_bits)-471841, (real_bits)-411385,
    (real_bits)-343865, (real_bits)-269126, (real_bits)-187011, (real_bits)-97357};
ALIGNED UNUSED static const real ROUGH_SERIES[] = {0x1p+0f};
#define ROUGH_START (0x1p+0f)
ALIGNED UNUSED static const real_bits ROUGH_POWER_OFFSETS[] = {
    (real_bits)0,       (real_bits)-78457,  (real_bits)-152893, (real_bits)-223217,
    (real_bits)-289342, (real_bits)-351174, (real_bits)-408621, (real_bits)-461584,
    (real_bits)-509968, (real_bits)-553670, (real_bits)-592590, (real_bits)-626621,
    (real_bits)-655657, (real_bits)-679589, (real_bits)-698305, (real_bits)-711690,
    (real_bits)-719629, (real_bits)-722001, (real_bits)-718684, (real_bits)-709555,
    (real_bits)-694486, (real_bits)-673346, (real_bits)-646004, (real_bits)-612322,
    (real_bits)-572163, (real_bits)-525384, (real_bits)-471841, (real_bits)-411385,
    (real_bits)-343865, (real_bits)-269126, (real_bits)-187011, (real_bits)-97357};
ALIGNED UNUSED static const real ROUGH_POWERS[] = {
    0x1p+0f,        0x1.059b0ep+0f, 0x1.0b5586p+0f, 0x1.11301ep+0f, 0x1.172b84p+0f, 0x1.1d4874p+0f,
    0x1.2387a6p+0f, 0x1.29e9ep+0f,  0x1.306fep+0f,  0x1.371a74p+0f, 0x1.3dea64p+0f, 0x1.44e086p+0f,
    0x1.4bfdaep+0f, 0x1.5342b6p+0f, 0x1.5ab07ep+0f, 0x1.6247ecp+0f, 0x1.6a09e6p+0f, 0x1.71f75ep+0f,
    0x1.7a1148p+0f, 0x1.82589ap+0f, 0x1.8ace54p+0f, 0x1.93737cp+0f, 0x1.9c4918p+0f, 0x1.a5503cp+0f,
    0x1.ae89fap+0f, 0x1.b7f77p+0f,  0x1.c199bep+0f, 0x1.cb720ep+0f, 0x1.d5818ep+0f, 0x1.dfc974p+0f,
    0x1.ea4afap+0f, 0x1.f50766p+0f};
ALIGNED UNUSED static const real LOG1P_PIECES[] = {
    -0x1.fff8acp-2f, -0x1.ffbc1cp-2f, -0x1.ff08d8p-2f, -0x1.fdef0cp-2f, -0x1.fc7ed8p-2f,
    -0x1.fac4cp-2f,  -0x1.f8cb68p-2f, -0x1.f69c02p-2f, -0x1.f43e7ap-2f, -0x1.f1b9b6p-2f,
    -0x1.ef13b4p-2f, -0x1.ec51acp-2f, -0x1.e97828p-2f, -0x1.e68b26p-2f, -0x1.e38e2p-2f,
    -0x1.e08422p-2f, -0x1.dd6fd8p-2f, -0x1.da539ap-2f, -0x1.d73178p-2f, -0x1.d40b3cp-2f,
    -0x1.d0e28p-2f,  -0x1.cdb8a6p-2f, -0x1.ca8ee8p-2f, -0x1.c76658p-2f, -0x1.c43fe6p-2f,
    -0x1.c11c64p-2f, -0x1.bdfc8ap-2f, -0x1.bae0f8p-2f, -0x1.b7ca3cp-2f, -0x1.b4b8ccp-2f,
    -0x1.b1ad14p-2f, -0x1.af67d6p-2f, 0x1.4fa1d4p-2f,  0x1.444f54p-2f,  0x1.363d6ap-2f,
    0x1.28b6c8p-2f,  0x1.1c07ccp-2f,  0x1.1029ecp-2f,  0x1.050e3p-2f,   0x1.f54a6ep-3f,
    0x1.e1c0a6p-3f,  0x1.cf6468p-3f,  0x1.be1d7ep-3f,  0x1.add602p-3f,  0x1.9e7a1p-3f,
    0x1.8ff7d4p-3f,  0x1.823f0ap-3f,  0x1.7540f6p-3f,  0x1.68f036p-3f,  0x1.5d4098p-3f,
    0x1.522704p-3f,  0x1.47994p-3f,   0x1.3d8e1p-3f,   0x1.33fce6p-3f,  0x1.2addf2p-3f,
    0x1.222a02p-3f,  0x1.19da72p-3f,  0x1.11e926p-3f,  0x1.0a5078p-3f,  0x1.030b2ep-3f,
    0x1.f828f4p-4f,  0x1.eacfaep-4f,  0x1.de0248p-4f,  0x1.d4c264p-4f};
ALIGNED UNUSED static const real TANH_PIECES[] = {
    0x1.a55d96p-2f,   0x1.189e92p-1f,   0x1.539a1ap-1f,   0x1.827b6cp-1f,   0x1.a63e3ep-1f,
    0x1.c0ba48p-1f,   0x1.d3ea14p-1f,   0x1.e19468p-1f,   0x1.ee8944p-1f,   0x1.f80928p-1f,
    0x1.fc719ep-1f,   0x1p+0f,          0x0p+0f,          -0x1.eec8c8p-16f, -0x1.382e92p-13f,
    -0x1.b1189ep-12f, -0x1.2ac322p-10f, -0x1.8d0e3ap-9f,  -0x1.8aafep-8f,   -0x1.485d58p-7f,
    -0x1.e1e5d8p-7f,  -0x1.40a2a6p-6f,  -0x1.88a4ccp-6f,  -0x1.bd3154p-6f,  -0x1.cbb05cp-6f,
    -0x1.3c1b1p-6f,   0x1.07a5c2p-8f,   0x1.5d398cp-5f,   0x1.85402ep-4f,   0x1.441728p-3f,
    0x1.d440e8p-3f,   0x1.35da3ap-2f,   0x1.f6d1d4p-2f,   0x1.6112d6p-2f,   0x1.e34d44p-3f,
    0x1.44db32p-3f,   0x1.af0d4cp-4f,   0x1.1b39dp-4f,    0x1.7170c4p-5f,   0x1.df14c2p-6f,
    0x1.f81fbcp-7f,   0x1.9db1dap-8f,   0x1.4fb2fcp-9f,   0x0p+0f,          0x1p+0f,
    0x1.0085f6p+0f,   0x1.0181e4p+0f,   0x1.02f454p+0f,   0x1.05d00cp+0f,   0x1.0aff3cp+0f,
    0x1.11265ep+0f,   0x1.17b92p+0f,    0x1.1e245p+0f,    0x1.23daaep+0f,   0x1.285fb2p+0f,
    0x1.2b4f7cp+0f,   0x1.2c11b4p+0f,   0x1.262c3ap+0f,   0x1.1894d6p+0f,   0x1.04d6aap+0f,
    0x1.d9fc8ep-1f,   0x1.a62e48p-1f,   0x1.71b936p-1f,   0x1.3f32fap-1f,   -0x1.b89832p-4f,
    -0x1.183892p-4f,  -0x1.5de5a8p-5f,  -0x1.affa3cp-6f,  -0x1.08d286p-6f,  -0x1.435644p-7f,
    -0x1.89c674p-8f,  -0x1.ded0f2p-9f,  -0x1.cc52a8p-10f, -0x1.531202p-11f, -0x1.f328a6p-13f,
    0x0p+0f,          -0x1.1c5e26p-7f,  -0x1.779176p-5f,  -0x1.3b436ap-4f,  -0x1.b767dp-4f,
    -0x1.33ae18p-3f,  -0x1.a31164p-3f,  -0x1.030182p-2f,  -0x1.2d40b8p-2f,  -0x1.4f9ee2p-2f,
    -0x1.69d6dcp-2f,  -0x1.7bfffcp-2f,  -0x1.868174p-2f,  -0x1.890a7cp-2f,  -0x1.7989e8p-2f,
    -0x1.5a943p-2f,   -0x1.3320d6p-2f,  -0x1.08bb6p-2f,   -0x1.be869ep-3f,  -0x1.722942p-3f,
    -0x1.2ebb44p-3f};
#define TANH_LAYOUT 1, 0.375
ALIGNED UNUSED static const real GELU_PIECES[] = {
    0x1.0217dap-3f,   0x1.41de22p-3f,   0x1.8558f2p-3f,   0x1.c9773ep-3f,   0x1.05460cp-2f,
    0x1.231a34p-2f,   0x1.3d0162p-2f,   0x1.52d3e6p-2f,   0x1.6459dep-2f,   0x1.7232bep-2f,
    0x1.7cbb0ep-2f,   0x1.84be38p-2f,   0x1.8ab7fap-2f,   0x1.8f531cp-2f,   0x0p+0f,
    0x1.1a9458p-15f,  0x1.8228b4p-14f,  0x1.a65e2ep-13f,  0x1.9456f6p-12f,  0x1.6c4daap-11f,
    0x1.393722p-10f,  0x1.053b46p-9f,   0x1.a8f902p-9f,   0x1.5229a2p-8f,   0x1.07fbc4p-7f,
    0x1.93b7a4p-7f,   0x1.2ece3ep-6f,   0x1.bc2372p-6f,   0x1.3e8e58p-5f,   0x1.bd6cb4p-5f,
    0x1.2f6002p-4f,   0x1.919726p-4f,   0x1.63dc6ap-3f,   0x1.19619cp-3f,   0x1.ad315cp-4f,
    0x1.3c9956p-4f,   0x1.c2d966p-5f,   0x1.37439cp-5f,   0x1.a10ef8p-6f,   0x1.1083f4p-6f,
    0x1.5c4da6p-7f,   0x1.b504bcp-8f,   0x1.0db64ap-8f,   0x1.46ef2ep-9f,   0x1.816314p-10f,
    0x1.a97656p-11f,  0x1.008016p-1f,   0x1.ff00e6p-2f,   0x1.fd204cp-2f,   0x1.fa8dbap-2f,
    0x1.f7216p-2f,    0x1.f28dfap-2f,   0x1.ec76b6p-2f,   0x1.e48346p-2f,   0x1.da1b88p-2f,
    0x1.cce722p-2f,   0x1.bc1ccp-2f,    0x1.a791d6p-2f,   0x1.8e7f8p-2f,    0x1.714206p-2f,
    0x1.4f7a8cp-2f,   0x1.2a6eeep-2f,   0x1.028aep-2f,    0x1.b40202p-3f,   -0x1.1a33c6p-5f,
    -0x1.8658dp-6f,   -0x1.02133ep-6f,  -0x1.49f202p-7f,  -0x1.9447e6p-8f,  -0x1.e1cce2p-9f,
    -0x1.15f26ap-9f,  -0x1.3c6db2p-10f, -0x1.649d6ep-11f, -0x1.98efdap-12f, -0x1.e57728p-13f,
    -0x1.354818p-13f, -0x1.adf77p-14f,  -0x1.48cb1cp-14f, -0x1.90094p-2f,   -0x1.72b212p-2f,
    -0x1.63ec6ap-2f,  -0x1.55201ap-2f,  -0x1.459466p-2f,  -0x1.35092ap-2f,  -0x1.22e868p-2f,
    -0x1.0f8f0ep-2f,  -0x1.f4c654p-3f,  -0x1.c8597ep-3f,  -0x1.98cae4p-3f,  -0x1.687164p-3f,
    -0x1.3699bep-3f,  -0x1.062d36p-3f,  -0x1.adb1d8p-4f,  -0x1.571b9cp-4f,  -0x1.08274ap-4f,
    -0x1.8a5fa8p-5f};
#define GELU_LAYOUT 0, 0.00390625
ALIGNED UNUSED static const real GELU_SLOPE_PIECES[] = {
    0x1.aa53f8p-2f,  0x1.90f1bep-2f,  0x1.748aep-2f,   0x1.555bcp-2f,   0x1.354d34p-2f,
    0x1.1508bp-2f,   0x1.eda4f4p-3f,  0x1.b6cb84p-3f,  0x1.8a63f8p-3f,  0x1.6ad22ap-3f,
    0x1.5f19dp-3f,   0x1.6ded24p-3f,  0x1.a59aeep-3f,  0x1.0bd906p-2f,  0x1.008016p-1f,
    0x1.007daep-1f,  0x1.00797ap-1f,  0x1.0071b8p-1f,  0x1.00645cp-1f,  0x1.004e1ep-1f,
    0x1.00295ap-1f,  0x1.ffddeep-2f,  0x1.ff232ep-2f,  0x1.fe05p-2f,    0x1.fc49d4p-2f,
    0x1.f9b7b4p-2f,  0x1.f5e6b2p-2f,  0x1.f07902p-2f,  0x1.e8ce14p-2f,  0x1.de7652p-2f,
    0x1.d0ba1p-2f,   0x1.bf754cp-2f,  -0x1.2ddb2cp-1f, -0x1.1f04bap-1f, -0x1.10f466p-1f,
    -0x1.040fep-1f,  -0x1.f1a9a8p-2f, -0x1.dec84p-2f,  -0x1.cfccb2p-2f, -0x1.c4703p-2f,
    -0x1.bca2e6p-2f, -0x1.b7fde4p-2f, -0x1.b6815ep-2f, -0x1.b7febap-2f, -0x1.bcd112p-2f,
    -0x1.c516b4p-2f, -0x1.994212p-1f, -0x1.98c646p-1f, -0x1.984302p-1f, -0x1.979164p-1f,
    -0x1.969f9cp-1f, -0x1.955efp-1f,  -0x1.93aa84p-1f, -0x1.9173bap-1f, -0x1.8e7db8p-1f,
    -0x1.8abcfcp-1f, -0x1.85d80ep-1f, -0x1.7fcddap-1f, -0x1.783af2p-1f, -0x1.6f417ep-1f,
    -0x1.6487d6p-1f, -0x1.5876cp-1f,  -0x1.4ae4d8p-1f, -0x1.3ca60ap-1f, 0x1.102b6ap-5f,
    0x1.957dbep-6f,  0x1.260106p-6f,  0x1.a1588ap-7f,  0x1.235e74p-7f,  0x1.95e342p-8f,
    0x1.1eef3ep-8f,  0x1.a72df4p-9f,  0x1.4f6546p-9f,  0x1.23a59p-9f,   0x1.179442p-9f,
    0x1.21292cp-9f,  0x1.3be4cp-9f,   0x1.624cf2p-9f,  0x1.f0473ap-3f,  0x1.d75124p-3f,
    0x1.c74464p-3f,  0x1.b75c66p-3f,  0x1.a6407cp-3f,  0x1.942d64p-3f,  0x1.7fed66p-3f,
    0x1.6a6b7ep-3f,  0x1.525e6ep-3f,  0x1.3927d2p-3f,  0x1.1d775cp-3f,  0x1.0111acp-3f,
    0x1.c5fba4p-4f,  0x1.8a9a04p-4f,  0x1.4e8fap-4f,   0x1.16377ap-4f,  0x1.c11f32p-5f,
    0x1.630f4cp-5f};
#define GELU_SLOPE_LAYOUT 0, 0.00390625
#endif
#if TABLE_SIZE == 8
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1p+0f, 0x1.ff8874p-2f};
ALIGNED UNUSED static const real EXP_POWERS[] = {0x1p+0f,        0x1.172b84p+0f, 0x1.306fep+0f,
                                                 0x1.4bfdaep+0f, 0x1.6a09e6p+0f, 0x1.8ace54p+0f,
                                                 0x1.ae89fap+0f, 0x1.d5818ep+0f};
ALIGNED UNUSED static const real_bits EXP_POWER_OFFSETS[] = {
    (real_bits)0,       (real_bits)-289342, (real_bits)-509968, (real_bits)-655657,
    (real_bits)-719629, (real_bits)-694486, (real_bits)-572163, (real_bits)-343865};
ALIGNED UNUSED static const real ROUGH_SERIES[] = {0x1p+0f, 0x1.ff8874p-2f};
#define ROUGH_START (0x1p+0f)
ALIGNED UNUSED static const real_bits ROUGH_POWER_OFFSETS[] = {
    (real_bits)0,       (real_bits)-289342, (real_bits)-509968, (real_bits)-655657,
    (real_bits)-719629, (real_bits)-694486, (real_bits)-572163, (real_bits)-343865};
ALIGNED UNUSED static const real LOG1P_SERIES[] = {-0x1.fd7d6cp-2f, 0x1.3b5a0cp-2f, -0x1.4638c4p-3f,
                                                   0x1.58926p-5f};
#endif
#if TABLE_SIZE == 1
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1p+0f, 0x1.000bcp-1f, 0x1.572p-3f,
                                                 0x1.4f2f52p-5f};
ALIGNED UNUSED static const real LOG1P_SERIES[] = {-0x1.fd7d6cp-2f, 0x1.3b5a0cp-2f, -0x1.4638c4p-3f,
                                                   0x1.58926p-5f};
#endif
#endif
#if ACCURACY == 32
#define NATURAL_RATE ((exp_rate){0x1p+0f, 0x1.715476p+0f, 0x1.62e4p-1f, 0x1.7f7d1cp-20f})
#define GAUSSIAN_RATE ((exp_rate){-0x1p-1f, -0x1.715476p-1f, -0x1.63p+0f, 0x1.bd0106p-12f})
#define NEAR_GAUSSIAN_RATE ((exp_rate){-0x1.ffd7e4p-2f, -0x1.713786p-1f, -0x1.63p+0f, 0x0p+0f})
#define GELU_TANH_RATE ((exp_rate){0x1.2444f2p-4f, 0x1.a5a7dp-4f, 0x1.36cp+3f, 0x1.9d56d8p-9f})
#define GELU_TANH_DECAY_RATE                                                                       \
    ((exp_rate){-0x1.2444f2p-4f, -0x1.a5a7dp-4f, -0x1.36cp+3f, -0x1.9d56d8p-9f})
#define HYTANA_RATE ((exp_rate){-0x1.439582p+0f, -0x1.d2d542p+0f, -0x1.18cp-1f, -0x1.2ebf32p-15f})
#define LN2_PARTS 1687
#define LN2_PART (0x1.aed596p-12f)
#define EXP_VANISHES (-0x1.9fe368p+6f)
#define GELU_TANH_OFFSET_HIGH (0x1.65d2p+4f)
#define GELU_TANH_OFFSET_LOW (0x1.7b767cp-14f)
#define HYTANA_OFFSET_HIGH (0x1.ebp-2f)
#define HYTANA_OFFSET_LOW (-0x1.033d92p-14f)
#define GELU_MINIMUM (-0x1.80eadp-1f)
#define GELU_LOWEST (-0x1.5c19dcp-3f)
#define GELU_CONVEX -0x1.6a09e6p+0f, 0x1.6a09e6p+0f
#define GELU_TANH_MINIMUM (-0x1.81429ep-1f)
#define GELU_TANH_LOWEST (-0x1.5c3e52p-3f)
#define GELU_TANH_CONVEX -0x1.6b2314p+0f, 0x1.6b2314p+0f
#define HYTANA_MINIMUM (-0x1.22d7a6p+0f)
#define HYTANA_LOWEST (-0x1.613e34p-2f)
#define HYTANA_CONVEX -0x1.0914d6p+1f, 0x1.c6bc3ep+0f
#define SWISH_MINIMUM (-0x1.474972p+0f)
#define SWISH_LOWEST (-0x1.1d25cep-2f)
#define SWISH_CONVEX -0x1.331e22p+1f, 0x1.331e22p+1f
#define MISH_MINIMUM (-0x1.31432cp+0f)
#define MISH_LOWEST (-0x1.3c4172p-2f)
#define MISH_CONVEX -0x1.20d0fp+1f, 0x1.7d9612p+0f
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
#if TABLE_SIZE == 32
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1p+0f, 0x1.000088p-1f, 0x1.55558ap-3f};
ALIGNED UNUSED static const real EXP_POWERS[] = {
    0x1p+0f,        0x1.059b0ep+0f, 0x1.0b5586p+0f, 0x1.11301ep+0f, 0x1.172b84p+0f, 0x1.1d4874p+0f,
    0x1.2387a6p+0f, 0x1.29e9ep+0f,  0x1.306fep+0f,  0x1.371a74p+0f, 0x1.3dea64p+0f, 0x1.44e086p+0f,
    0x1.4bfdaep+0f, 0x1.5342b6p+0f, 0x1.5ab07ep+0f, 0x1.6247ecp+0f, 0x1.6a09e6p+0f, 0x1.71f75ep+0f,
    0x1.7a1148p+0f, 0x1.82589ap+0f, 0x1.8ace54p+0f, 0x1.93737cp+0f, 0x1.9c4918p+0f, 0x1.a5503cp+0f,
    0x1.ae89fap+0f, 0x1.b7f77p+0f,  0x1.c199bep+0f, 0x1.cb720ep+0f, 0x1.d5818ep+0f, 0x1.dfc974p+0f,
    0x1.ea4afap+0f, 0x1.f50766p+0f};
ALIGNED UNUSED static const real_bits EXP_POWER_OFFSETS[] = {
    (real_bits)0,       (real_bits)-78457,  (real_bits)-152893, (real_bits)-223217,
    (real_bits)-289342, (real_bits)-351174, (real_bits)-408621, (real_bits)-461584,
    (real_bits)-509968, (real_bits)-553670, (real_bits)-592590, (real_bits)-626621,
    (real_bits)-655657, (real_bits)-679589, (real_bits)-698305, (real_bits)-711690,
    (real_bits)-719629, (real_bits)-722001, (real_bits)-718684, (real_bits)-709555,
    (real_bits)-694486, (real_bits)-673346, (real_bits)-646004, (real_bits)-612322,
    (real_bits)-572163, (real_bits)-525384, (real_bits)-471841, (real_bits)-411385,
    (real_bits)-343865, (real_bits)-269126, (real_bits)-187011, (real_bits)-97357};
ALIGNED UNUSED static const real ROUGH_SERIES[] = {0x1.0000f6p+0f, 0x1.00001ap-1f};
#define ROUGH_START (0x1.fa542p+0f)
ALIGNED UNUSED static const real_bits ROUGH_POWER_OFFSETS[] = {
    (real_bits)-8294647, (real_bits)-8371047, (real_bits)-8443380, (real_bits)-8511556,
    (real_bits)-8575485, (real_bits)-8635074, (real_bits)-8690227, (real_bits)-8740848,
    (real_bits)-8786837, (real_bits)-8828093, (real_bits)-8864512, (real_bits)-8895988,
    (real_bits)-8922413, (real_bits)-8943677, (real_bits)-8959666, (real_bits)-8970265,
    (real_bits)-8975356, (real_bits)-8974818, (real_bits)-8968529, (real_bits)-8956361,
    (real_bits)-8938187, (real_bits)-8913874, (real_bits)-8883289, (real_bits)-8846294,
    (real_bits)-8802749, (real_bits)-8752510, (real_bits)-8695430, (real_bits)-8631361,
    (real_bits)-8560148, (real_bits)-8481636, (real_bits)-8395665, (real_bits)-8302070};
ALIGNED UNUSED static const real ROUGH_POWERS[] = {
    0x1.02de12p-1f, 0x1.088932p-1f, 0x1.0e5418p-1f, 0x1.143f78p-1f, 0x1.1a4c06p-1f, 0x1.207a7cp-1f,
    0x1.26cb9ap-1f, 0x1.2d402p-1f,  0x1.33d8d6p-1f, 0x1.3a9686p-1f, 0x1.417ap-1f,   0x1.488418p-1f,
    0x1.4fb5a6p-1f, 0x1.570f86p-1f, 0x1.5e929cp-1f, 0x1.663fcep-1f, 0x1.6e1808p-1f, 0x1.761c3cp-1f,
    0x1.7e4d5ep-1f, 0x1.86ac6ep-1f, 0x1.8f3a6ap-1f, 0x1.97f85cp-1f, 0x1.a0e74ep-1f, 0x1.aa0854p-1f,
    0x1.b35c86p-1f, 0x1.bce504p-1f, 0x1.c6a2f4p-1f, 0x1.d0977ep-1f, 0x1.dac3d8p-1f, 0x1.e52938p-1f,
    0x1.efc8dep-1f, 0x1.faa414p-1f};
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
    -0x1.f07eap-4f,   -0x1.3f3b94p-3f,  -0x1.2f3924p-3f,  -0x1.7f1846p-4f,  -0x1.9beaf8p-10f,
    0x1.cf9a4ep-4f,   0x1.e4c7acp-3f,   0x1.6edefcp-2f,   0x1.0a1aa6p-1f,   0x1.629988p-1f,
    0x1.9fc848p-1f,   0x1.c74626p-1f,   0x1.df884ap-1f,   0x1.eddfbap-1f,   0x1.f61828p-1f,
    0x1.faafbp-1f,    0x1.fde9cep-1f,   0x1.ff730ep-1f,   0x1p+0f,          0x0p+0f,
    0x1.c16a4ep-22f,  0x1.7e1c1cp-18f,  0x1.d7acbap-16f,  0x1.620776p-14f,  0x1.ee3dd8p-13f,
    0x1.790db6p-12f,  -0x1.531cbcp-11f, -0x1.3aa8ap-8f,   -0x1.d766c8p-7f,  -0x1.f91054p-6f,
    -0x1.b8def8p-5f,  -0x1.4c5df8p-4f,  0x1.7f5dbap+0f,   0x1.995d7ep+0f,   0x1.94b826p+0f,
    0x1.766cfp+0f,    0x1.48a856p+0f,   0x1.150a32p+0f,   0x1.c4c552p-1f,   0x1.692f18p-1f,
    0x1.f49dd6p-2f,   0x1.22637cp-2f,   0x1.43dcaap-3f,   0x1.5ea0e2p-4f,   0x1.72bd5ep-5f,
    0x1.806a3cp-6f,   0x1.88097p-7f,    0x1.8a1feap-8f,   0x1.1ae292p-9f,   0x1.0b82bp-11f,
    0x0p+0f,          0x1p+0f,          0x1.fffc74p-1f,   0x1.ffe43ep-1f,   0x1.ff9e68p-1f,
    0x1.ff19fcp-1f,   0x1.fe06e4p-1f,   0x1.fd508cp-1f,   0x1.00a9dep+0f,   0x1.078f86p+0f,
    0x1.1518b6p+0f,   0x1.294546p+0f,   0x1.423358p+0f,   0x1.5cbd9cp+0f,   -0x1.9066dap-1f,
    -0x1.c99994p-1f,  -0x1.c18b52p-1f,  -0x1.9033fcp-1f,  -0x1.4d6d68p-1f,  -0x1.095f54p-1f,
    -0x1.98fba2p-2f,  -0x1.33dedap-2f,  -0x1.888bdcp-3f,  -0x1.9a33eap-4f,  -0x1.9f9158p-5f,
    -0x1.9bd58cp-6f,  -0x1.914c7p-7f,   -0x1.81ba24p-8f,  -0x1.6e8af4p-9f,  -0x1.58eab8p-10f,
    -0x1.c3c4a8p-12f, -0x1.7e5ad8p-14f, 0x0p+0f,          0x1.1eae5p-18f,   0x1.699d8cp-11f,
    0x1.9c32f6p-9f,   0x1.03884ep-7f,   0x1.e3109ap-7f,   0x1.a51c76p-6f,   0x1.026c1p-5f,
    0x1.1a8272p-7f,   -0x1.d2f6ecp-5f,  -0x1.550694p-3f,  -0x1.3bb27ep-2f,  -0x1.da350ep-2f,
    -0x1.38a98cp-1f,  0x1.74e44cp-3f,   0x1.e4dde4p-3f,   0x1.d882aap-3f,   0x1.91060ep-3f,
    0x1.3a5ed4p-3f,   0x1.d525ecp-4f,   0x1.5302ep-4f,    0x1.df80b6p-5f,   0x1.17b1d2p-5f,
    0x1.060224p-6f,   0x1.e099d2p-8f,   0x1.b2e4eep-9f,   0x1.85cc8p-10f,   0x1.5ad262p-11f,
    0x1.32bde8p-12f,  0x1.0ded88p-13f,  0x1.422246p-15f,  0x1.e78c12p-18f,  0x0p+0f,
    -0x1.55ce56p-2f,  -0x1.5e366ap-2f,  -0x1.6d41b8p-2f,  -0x1.80d9c6p-2f,  -0x1.95e1e4p-2f,
    -0x1.b008bap-2f,  -0x1.bb2e4cp-2f,  -0x1.9c9b46p-2f,  -0x1.53bd6cp-2f,  -0x1.d8c452p-3f,
    -0x1.e0bc4ap-4f,  -0x1.03def6p-7f,  0x1.5e28bp-4f,    -0x1.e474fap-7f,  -0x1.96ce7p-6f,
    -0x1.88acp-6f,    -0x1.3aefbap-6f,  -0x1.cd196cp-7f,  -0x1.40af58p-7f,  -0x1.b0a706p-8f,
    -0x1.1e70bcp-8f,  -0x1.30683ap-9f,  -0x1.fd5474p-11f, -0x1.a5c35ep-12f, -0x1.5bcb6ep-13f,
    -0x1.1e4e9ep-14f, -0x1.d70c8p-16f,  -0x1.8362c2p-17f, -0x1.3e8b74p-18f, -0x1.59f21ep-20f,
    -0x1.d3c54p-23f,  0x0p+0f,          0x1.d32bfp-7f,    0x1.b97e86p-5f,   0x1.65961ep-4f,
    0x1.dc0c46p-4f,   0x1.1dacp-3f,     0x1.4b8ea2p-3f,   0x1.5b1ae2p-3f,   0x1.3d2e74p-3f,
    0x1.01d2dcp-3f,   0x1.749584p-4f,   0x1.d1e81p-5f,    0x1.c81db6p-6f,   0x1.724d1p-8f};
#define TANH_LAYOUT 1.125, 0.6875
ALIGNED UNUSED static const real GELU_PIECES[] = {
    0x1.ba4416p-6f,   0x1.6620b8p-5f,   0x1.01a17ap-4f,   0x1.559ef4p-4f,   0x1.ab34e4p-4f,
    0x1.ff8cb2p-4f,   0x1.285c44p-3f,   0x1.4ec37cp-3f,   0x1.82adc8p-3f,   0x1.c03b1ep-3f,
    0x1.f3e238p-3f,   0x1.0f75fp-2f,    0x1.215eb4p-2f,   0x1.304f26p-2f,   0x1.3cd2ep-2f,
    0x1.475cd4p-2f,   0x1.54072ep-2f,   0x1.612fccp-2f,   0x1.6b01d8p-2f,   0x1.727ef4p-2f,
    0x1.785162p-2f,   0x1.7cec22p-2f,   0x0p+0f,          0x1.35d928p-21f,  0x1.f436c8p-17f,
    0x1.57b38ep-13f,  0x1.6a5278p-11f,  0x1.ed548cp-10f,  0x1.051d16p-8f,   0x1.d5a48ap-8f,
    0x1.78ffc2p-7f,   0x1.167a28p-6f,   0x1.901b6ep-2f,   0x1.646234p-2f,   0x1.39f4dp-2f,
    0x1.12a878p-2f,   0x1.deaaep-3f,    0x1.a06374p-3f,   0x1.6a2becp-3f,   0x1.3b570cp-3f,
    0x1.01ff9p-3f,    0x1.8c8878p-4f,   0x1.348286p-4f,   0x1.e647e6p-5f,   0x1.8423ccp-5f,
    0x1.39952ep-5f,   0x1.003eap-5f,    0x1.a73b1p-6f,    0x1.44d12p-6f,    0x1.d33ebep-7f,
    0x1.5a2ba6p-7f,   0x1.070718p-7f,   0x1.98783p-8f,    0x1.432eb6p-8f,   0x1p-1f,
    0x1.fff85cp-2f,   0x1.ff9c84p-2f,   0x1.fd84a2p-2f,   0x1.f8830ap-2f,   0x1.effeb2p-2f,
    0x1.e3f224p-2f,   0x1.d4bcecp-2f,   0x1.c2f4ep-2f,    0x1.af42aep-2f,   -0x1.ab2852p-3f,
    -0x1.574842p-3f,  -0x1.12767p-3f,   -0x1.b67fb6p-4f,  -0x1.5ef52cp-4f,  -0x1.19effcp-4f,
    -0x1.c72f06p-5f,  -0x1.717c44p-5f,  -0x1.126b16p-5f,  -0x1.76c4cp-6f,   -0x1.062e14p-6f,
    -0x1.775618p-7f,  -0x1.1272bcp-7f,  -0x1.994e0cp-8f,  -0x1.36c178p-8f,  -0x1.dfb994p-9f,
    -0x1.5044aep-9f,  -0x1.b358dap-10f, -0x1.2751c8p-10f, -0x1.a17908p-11f, -0x1.321ab2p-11f,
    -0x1.d00e62p-12f, -0x1.988342p-2f,  -0x1.97eb9ap-2f,  -0x1.9495p-2f,    -0x1.89abeep-2f,
    -0x1.78291p-2f,   -0x1.61c79p-2f,   -0x1.48700cp-2f,  -0x1.2dc7ccp-2f,  -0x1.1310ep-2f,
    -0x1.f25a1cp-3f,  0x1.e886c4p-5f,   0x1.5941fcp-5f,   0x1.ebd15ep-6f,   0x1.61c81ap-6f,
    0x1.014ac2p-6f,   0x1.7a8572p-7f,   0x1.19a1c2p-7f,   0x1.a7cfe2p-8f,   0x1.1b9dd8p-8f,
    0x1.558fd8p-9f,   0x1.aae9acp-10f,  0x1.13d472p-10f,  0x1.6f3126p-11f,  0x1.f5f97ep-12f,
    0x1.5f5cd6p-12f,  0x1.f676e8p-13f,  0x1.3c7c66p-13f,  0x1.66939ap-14f,  0x1.ad11aap-15f,
    0x1.0cb1aap-15f,  0x1.5dca52p-16f,  0x1.d6bd4ap-17f,  0x1.ff2498p-3f,   0x1.f3fcf4p-3f,
    0x1.d7d8dp-3f,    0x1.a49d2ep-3f,   0x1.6dd862p-3f,   0x1.396514p-3f,   0x1.09eaecp-3f,
    0x1.c0a534p-4f,   0x1.793794p-4f,   0x1.3caaccp-4f,   -0x1.d884b8p-8f,  -0x1.20aa1p-8f,
    -0x1.69eef4p-9f,  -0x1.d0ce0ep-10f, -0x1.312964p-10f, -0x1.9909bep-11f, -0x1.176c7p-11f,
    -0x1.8496ecp-12f, -0x1.d2d844p-13f, -0x1.ee67e2p-14f, -0x1.1399b2p-14f, -0x1.414eb2p-15f,
    -0x1.85868p-16f,  -0x1.e8b98ep-17f, -0x1.3c0804p-17f, -0x1.a3dcccp-18f, -0x1.dddfe6p-19f,
    -0x1.df3ab6p-20f, -0x1.00d622p-20f, -0x1.22c4ep-21f,  -0x1.586ffp-22f,  -0x1.a7acccp-23f,
    -0x1.fe8284p-4f,  -0x1.a9adc6p-4f,  -0x1.4eae36p-4f,  -0x1.e6755p-5f,   -0x1.6539dep-5f,
    -0x1.08bb9cp-5f,  -0x1.8bc404p-6f,  -0x1.2a44f2p-6f,  -0x1.c5265ep-7f,  -0x1.5adaf8p-7f};
#define GELU_LAYOUT 0.875, 0.875
ALIGNED UNUSED static const real GELU_SLOPE_PIECES[] = {
    0x1.f9179ap-2f,   0x1.f2fc16p-2f,   0x1.ead14ep-2f,   0x1.e0e962p-2f,   0x1.d5a746p-2f,
    0x1.c96b5ep-2f,   0x1.bc8d7ep-2f,   0x1.af585cp-2f,   0x1.9bd64p-2f,    0x1.81c36cp-2f,
    0x1.691808p-2f,   0x1.523544p-2f,   0x1.3d375cp-2f,   0x1.2a1446p-2f,   0x1.18ae98p-2f,
    0x1.08e09ap-2f,   0x1.e87258p-3f,   0x1.b86a8ep-3f,   0x1.902174p-3f,   0x1.6dedd4p-3f,
    0x1.50836cp-3f,   0x1.36dec4p-3f,   0x1.203392p-3f,   0x1.0bdf0cp-3f,   0x1p-1f,
    0x1.ffff02p-2f,   0x1.fff50ep-2f,   0x1.ffcfd8p-2f,   0x1.ff7698p-2f,   0x1.fecf6p-2f,
    0x1.fdc31cp-2f,   0x1.fc3ff2p-2f,   -0x1.878544p-1f,  -0x1.7dbb22p-1f,  -0x1.72d004p-1f,
    -0x1.6776cap-1f,  -0x1.5c2e8cp-1f,  -0x1.514962p-1f,  -0x1.46f9dap-1f,  -0x1.3d5b24p-1f,
    -0x1.308b38p-1f,  -0x1.2193fcp-1f,  -0x1.153294p-1f,  -0x1.0afe9p-1f,   -0x1.02934ep-1f,
    -0x1.f7338ap-2f,  -0x1.eb949p-2f,   -0x1.e1d66ep-2f,  -0x1.d62d8p-2f,   -0x1.ca1cbap-2f,
    -0x1.c1200cp-2f,  -0x1.ba435ep-2f,  -0x1.b4e69cp-2f,  -0x1.b09e1cp-2f,  -0x1.ad1faap-2f,
    -0x1.aa3704p-2f,  -0x1.988444p-1f,  -0x1.987626p-1f,  -0x1.9828bcp-1f,  -0x1.976446p-1f,
    -0x1.9600dap-1f,  -0x1.93eaep-1f,   -0x1.912032p-1f,  -0x1.8dab94p-1f,  0x1.7341d8p-3f,
    0x1.4415d6p-3f,   0x1.183b36p-3f,   0x1.e25f0ap-4f,   0x1.9e7a72p-4f,   0x1.643938p-4f,
    0x1.329f84p-4f,   0x1.08904cp-4f,   0x1.ac14bp-5f,    0x1.44e3aap-5f,   0x1.f48a28p-6f,
    0x1.874bbep-6f,   0x1.36379ep-6f,   0x1.f25d38p-7f,   0x1.952dd2p-7f,   0x1.4d162cp-7f,
    0x1.fc1c7cp-8f,   0x1.6a8212p-8f,   0x1.0a368ep-8f,   0x1.903038p-9f,   0x1.324e22p-9f,
    0x1.db32dep-10f,  0x1.73c574p-10f,  0x1.23d7eap-10f,  0x1.ffc636p-3f,   0x1.fd548ap-3f,
    0x1.f6304p-3f,    0x1.e9f6c8p-3f,   0x1.d952c8p-3f,   0x1.c54cb4p-3f,   0x1.aef48ap-3f,
    0x1.973e62p-3f,   -0x1.c0142ap-5f,  -0x1.5ad908p-5f,  -0x1.0c72e8p-5f,  -0x1.a15b2ep-6f,
    -0x1.467da4p-6f,  -0x1.013a8p-6f,   -0x1.985aap-7f,   -0x1.46973ap-7f,  -0x1.dbf502p-8f,
    -0x1.3dac36p-8f,  -0x1.b34bd6p-9f,  -0x1.31404ep-9f,  -0x1.b4e54cp-10f, -0x1.3e273ap-10f,
    -0x1.d63278p-11f, -0x1.5f9d62p-11f, -0x1.d105e2p-12f, -0x1.0da1ep-12f,  -0x1.35d4e4p-13f,
    -0x1.505ddp-14f,  -0x1.334f9p-15f,  -0x1.f28038p-18f, 0x1.af540ap-17f,  0x1.cbc234p-16f,
    -0x1.0e75fp-3f,   -0x1.01d53p-3f,   -0x1.ddb438p-4f,  -0x1.b22e2p-4f,   -0x1.85b674p-4f,
    -0x1.5ae824p-4f,  -0x1.331b56p-4f,  -0x1.0ee946p-4f,  0x1.ec390cp-8f,   0x1.48f57cp-8f,
    0x1.bf611cp-9f,   0x1.35fcfep-9f,   0x1.b5696cp-10f,  0x1.39cedep-10f,  0x1.c94ca4p-11f,
    0x1.5209acp-11f,  0x1.bac754p-12f,  0x1.047e8p-12f,   0x1.3fb526p-13f,  0x1.970e8ap-14f,
    0x1.0b961ep-14f,  0x1.69d742p-15f,  0x1.f5868ap-16f,  0x1.63310ap-16f,  0x1.b8fe7ap-17f,
    0x1.e85eccp-18f,  0x1.1b3f4ep-18f,  0x1.52c8dap-19f,  0x1.9ac488p-20f,  0x1.edcda6p-21f,
    0x1.1bd09ep-21f,  0x1.20034cp-22f,  0x1.c14754p-5f,   0x1.5a057cp-5f,   0x1.0d5dcep-5f,
    0x1.a5d5cap-6f,   0x1.4c6c5ap-6f,   0x1.07a5fep-6f,   0x1.a4cdf8p-7f,   0x1.51d678p-7f};
#define GELU_SLOPE_LAYOUT 1, 1
#endif
#if TABLE_SIZE == 8
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1p+0f, 0x1p-1f, 0x1.555c86p-3f, 0x1.5558ap-5f};
ALIGNED UNUSED static const real EXP_POWERS[] = {0x1p+0f,        0x1.172b84p+0f, 0x1.306fep+0f,
                                                 0x1.4bfdaep+0f, 0x1.6a09e6p+0f, 0x1.8ace54p+0f,
                                                 0x1.ae89fap+0f, 0x1.d5818ep+0f};
ALIGNED UNUSED static const real_bits EXP_POWER_OFFSETS[] = {
    (real_bits)0,       (real_bits)-289342, (real_bits)-509968, (real_bits)-655657,
    (real_bits)-719629, (real_bits)-694486, (real_bits)-572163, (real_bits)-343865};
ALIGNED UNUSED static const real ROUGH_SERIES[] = {0x1.000002p+0f, 0x1.00088ep-1f, 0x1.553132p-3f};
#define ROUGH_START (0x1.ea0f2ap+0f)
ALIGNED UNUSED static const real_bits ROUGH_POWER_OFFSETS[] = {
    (real_bits)-8013036, (real_bits)-8268386, (real_bits)-8451943, (real_bits)-8557209,
    (real_bits)-8577098, (real_bits)-8503883, (real_bits)-8329137, (real_bits)-8043671};
ALIGNED UNUSED static const real LOG1P_SERIES[] = {
    -0x1.ffffccp-2f, 0x1.554d22p-2f,  -0x1.ff160ap-3f, 0x1.9305f6p-3f, -0x1.39818cp-3f,
    0x1.b23326p-4f,  -0x1.d1f56ap-5f, 0x1.443a38p-6f,  -0x1.a6f30ap-9f};
#endif
#if TABLE_SIZE == 1
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1p+0f,        0x1.fffff8p-2f, 0x1.55548ep-3f,
                                                 0x1.555b9ap-5f, 0x1.123bfp-7f,  0x1.684fe4p-10f};
ALIGNED UNUSED static const real LOG1P_SERIES[] = {
    -0x1.ffffccp-2f, 0x1.554d22p-2f,  -0x1.ff160ap-3f, 0x1.9305f6p-3f, -0x1.39818cp-3f,
    0x1.b23326p-4f,  -0x1.d1f56ap-5f, 0x1.443a38p-6f,  -0x1.a6f30ap-9f};
#endif
#endif
#if ACCURACY == 64
#define NATURAL_RATE                                                                               \
    ((exp_rate){0x1p+0, 0x1.71547652b82fep+0, 0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43})
#define GAUSSIAN_RATE                                                                              \
    ((exp_rate){-0x1p-1, -0x1.71547652b82fep-1, -0x1.62ep+0, -0x1.0bfbe8e7bcd5ep-14})
#define NEAR_GAUSSIAN_RATE                                                                         \
    ((exp_rate){-0x1.ffd7e31010c2ap-2, -0x1.713786d9c7c09p-1, -0x1.63p+0, 0x0p+0})
#define GELU_TANH_RATE                                                                             \
    ((exp_rate){0x1.2444f2a4d8b4bp-4, 0x1.a5a7cf7572a98p-4, 0x1.36ep+3, -0x1.8aa4a22b6dec7p-11})
#define GELU_TANH_DECAY_RATE                                                                       \
    ((exp_rate){-0x1.2444f2a4d8b4bp-4, -0x1.a5a7cf7572a98p-4, -0x1.36ep+3, 0x1.8aa4a22b6dec7p-11})
#define HYTANA_RATE                                                                                \
    ((exp_rate){-0x1.4395810624dd3p+0, -0x1.d2d54197a9531p+0, -0x1.18cp-1, -0x1.2ebf31c78a0dbp-15})
#define LN2_PARTS 7419
#define LN2_PART (0x1.87de40bb506ddp-14)
#define EXP_VANISHES (-0x1.74910d52d3051p+9)
#define GELU_TANH_OFFSET_HIGH (0x1.65d25edd9ed8p+4)
#define GELU_TANH_OFFSET_LOW (0x1.fd4f2671c239cp-48)
#define HYTANA_OFFSET_HIGH (0x1.eaefcc26e2p-2)
#define HYTANA_OFFSET_LOW (0x1.abbf309b8b578p-43)
#define GELU_MINIMUM (-0x1.80ead197f00b3p-1)
#define GELU_LOWEST (-0x1.5c19dd4b1a3fbp-3)
#define GELU_CONVEX -0x1.6a09e667f3bccp+0, 0x1.6a09e667f3bccp+0
#define GELU_TANH_MINIMUM (-0x1.81429f9e97e4cp-1)
#define GELU_TANH_LOWEST (-0x1.5c3e533586d19p-3)
#define GELU_TANH_CONVEX -0x1.6b23142700629p+0, 0x1.6b23142700629p+0
#define HYTANA_MINIMUM (-0x1.22d7a7240e17cp+0)
#define HYTANA_LOWEST (-0x1.613e34ddfe0adp-2)
#define HYTANA_CONVEX -0x1.0914d69bea94dp+1, 0x1.c6bc3f7f49b07p+0
#define SWISH_MINIMUM (-0x1.474973c84120bp+0)
#define SWISH_LOWEST (-0x1.1d25cf210482dp-2)
#define SWISH_CONVEX -0x1.331e23ad9de11p+1, 0x1.331e23ad9de11p+1
#define MISH_MINIMUM (-0x1.31432c0d12d84p+0)
#define MISH_LOWEST (-0x1.3c417299f9f84p-2)
#define MISH_CONVEX -0x1.20d0f116eb001p+1, 0x1.7d9612a44004p+0
ALIGNED UNUSED static const real EXPM1_SERIES[] = {
    0x1.0000000000005p-1,  0x1.555555555553dp-3,  0x1.55555555520f4p-5,  0x1.1111111118213p-7,
    0x1.6c16c17f39981p-10, 0x1.a01a01798ab29p-13, 0x1.a019a677bf8e8p-16, 0x1.71de7e3f1bf17p-19,
    0x1.28a2c0e91cee8p-22, 0x1.ae7b03344ef6ap-26};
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
#if TABLE_SIZE == 16
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1p+0,
                                                 0x1.fffffffffff7dp-2,
                                                 0x1.555555548ad48p-3,
                                                 0x1.5555555bbcfe1p-5,
                                                 0x1.11123d896d4eap-7,
                                                 0x1.6c12e2a236072p-10};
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
ALIGNED UNUSED static const real_bits EXP_POWER_OFFSETS[] = {(real_bits)0,
                                                             (real_bits)-82083586668273,
                                                             (real_bits)-155339362315909,
                                                             (real_bits)-219376486358472,
                                                             (real_bits)-273786814220523,
                                                             (real_bits)-318144131222494,
                                                             (real_bits)-352003352548825,
                                                             (real_bits)-374899687795671,
                                                             (real_bits)-386347768529971,
                                                             (real_bits)-385840737222265,
                                                             (real_bits)-372849295843109,
                                                             (real_bits)-346820712337264,
                                                             (real_bits)-307177783110739,
                                                             (real_bits)-253317749583204,
                                                             (real_bits)-184611166772089,
                                                             (real_bits)-100400721784614};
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
ALIGNED UNUSED static const real ROUGH_SERIES[] = {0x1p+0,
                                                   0x1.fffffffffff7dp-2,
                                                   0x1.555555548ad48p-3,
                                                   0x1.5555555bbcfe1p-5,
                                                   0x1.11123d896d4eap-7,
                                                   0x1.6c12e2a236072p-10};
#define ROUGH_START (0x1p+0)
ALIGNED UNUSED static const real_bits ROUGH_POWER_OFFSETS[] = {(real_bits)0,
                                                               (real_bits)-82083586668273,
                                                               (real_bits)-155339362315909,
                                                               (real_bits)-219376486358472,
                                                               (real_bits)-273786814220523,
                                                               (real_bits)-318144131222494,
                                                               (real_bits)-352003352548825,
                                                               (real_bits)-374899687795671,
                                                               (real_bits)-386347768529971,
                                                               (real_bits)-385840737222265,
                                                               (real_bits)-372849295843109,
                                                               (real_bits)-346820712337264,
                                                               (real_bits)-307177783110739,
                                                               (real_bits)-253317749583204,
                                                               (real_bits)-184611166772089,
                                                               (real_bits)-100400721784614};
ALIGNED UNUSED static const real ROUGH_POWERS[] = {0x1p+0,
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
#endif
#if TABLE_SIZE == 8
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1p+0,
                                                 0x1.0000000000116p-1,
                                                 0x1.55555555552b8p-3,
                                                 0x1.55555547c8f8bp-5,
                                                 0x1.1111111d6d7e8p-7,
                                                 0x1.6c1cca297a06ep-10,
                                                 0x1.a0190179f37e4p-13};
ALIGNED UNUSED static const real EXP_POWERS[] = {0x1p+0,
                                                 0x1.172b83c7d517bp+0,
                                                 0x1.306fe0a31b715p+0,
                                                 0x1.4bfdad5362a27p+0,
                                                 0x1.6a09e667f3bcdp+0,
                                                 0x1.8ace5422aa0dbp+0,
                                                 0x1.ae89f995ad3adp+0,
                                                 0x1.d5818dcfba487p+0};
ALIGNED UNUSED static const real_bits EXP_POWER_OFFSETS[] = {(real_bits)0,
                                                             (real_bits)-155339362315909,
                                                             (real_bits)-273786814220523,
                                                             (real_bits)-352003352548825,
                                                             (real_bits)-386347768529971,
                                                             (real_bits)-372849295843109,
                                                             (real_bits)-307177783110739,
                                                             (real_bits)-184611166772089};
ALIGNED UNUSED static const real EXP_POWER_ERRORS[] = {0x0p+0,
                                                       -0x1.01b15eaa59348p-55,
                                                       0x1.34d754db0abb6p-55,
                                                       0x1.690cebb7aafbp-56,
                                                       -0x1.3b3efbf5e2228p-54,
                                                       0x1.db72fc1f0eab4p-55,
                                                       0x1.c1a7792cb3387p-55,
                                                       0x1.4a385a63d07a7p-56};
ALIGNED UNUSED static const real ROUGH_SERIES[] = {0x1p+0,
                                                   0x1.0000000000116p-1,
                                                   0x1.55555555552b8p-3,
                                                   0x1.55555547c8f8bp-5,
                                                   0x1.1111111d6d7e8p-7,
                                                   0x1.6c1cca297a06ep-10,
                                                   0x1.a0190179f37e4p-13};
#define ROUGH_START (0x1p+0)
ALIGNED UNUSED static const real_bits ROUGH_POWER_OFFSETS[] = {(real_bits)0,
                                                               (real_bits)-155339362315909,
                                                               (real_bits)-273786814220523,
                                                               (real_bits)-352003352548825,
                                                               (real_bits)-386347768529971,
                                                               (real_bits)-372849295843109,
                                                               (real_bits)-307177783110739,
                                                               (real_bits)-184611166772089};
ALIGNED UNUSED static const real LOG1P_SERIES[] = {
    -0x1.fffffffffffebp-2, 0x1.5555555554579p-2, -0x1.ffffffff77371p-3,  0x1.99999986976dep-3,
    -0x1.555553ba6d193p-3, 0x1.249231fad42edp-3, -0x1.fffe25c67e104p-4,  0x1.c70e6a45ca1c2p-4,
    -0x1.99488e357df12p-4, 0x1.72efb03a572d9p-4, -0x1.503869109a197p-4,  0x1.2c50827ba42a8p-4,
    -0x1.01c9e3090ae97p-4, 0x1.9ac714d3777d2p-5, -0x1.23a4a894fe66dp-5,  0x1.61637a6910771p-6,
    -0x1.5d041aa7510e6p-7, 0x1.0a604160caf5ep-8, -0x1.24379020adca2p-10, 0x1.979960993c394p-13,
    -0x1.0e637d492286ap-16};
#endif
#if TABLE_SIZE == 1
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1p+0,
                                                 0x1.000000000000cp-1,
                                                 0x1.5555555555515p-3,
                                                 0x1.555555554fe4p-5,
                                                 0x1.111111112119bp-7,
                                                 0x1.6c16c185f760fp-10,
                                                 0x1.a01a014dbc99ep-13,
                                                 0x1.a01995e460d9dp-16,
                                                 0x1.71ded720eda62p-19,
                                                 0x1.28b0d4566b2bbp-22,
                                                 0x1.adfa45d221166p-26};
ALIGNED UNUSED static const real LOG1P_SERIES[] = {
    -0x1.fffffffffffebp-2, 0x1.5555555554579p-2, -0x1.ffffffff77371p-3,  0x1.99999986976dep-3,
    -0x1.555553ba6d193p-3, 0x1.249231fad42edp-3, -0x1.fffe25c67e104p-4,  0x1.c70e6a45ca1c2p-4,
    -0x1.99488e357df12p-4, 0x1.72efb03a572d9p-4, -0x1.503869109a197p-4,  0x1.2c50827ba42a8p-4,
    -0x1.01c9e3090ae97p-4, 0x1.9ac714d3777d2p-5, -0x1.23a4a894fe66dp-5,  0x1.61637a6910771p-6,
    -0x1.5d041aa7510e6p-7, 0x1.0a604160caf5ep-8, -0x1.24379020adca2p-10, 0x1.979960993c394p-13,
    -0x1.0e637d492286ap-16};
#endif
#endif
