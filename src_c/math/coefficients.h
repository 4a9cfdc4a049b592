/* Written by generate_coefficients.py. Polynomials start with the constant term. */
#if ACCURACY == 16
#define NATURAL_RATE ((exp_rate){0x1p+0f, 0x1.715476p+0f, 0x1.62e4p-1f, 0x1.7f7d1cp-20f})
#define GAUSSIAN_RATE ((exp_rate){-0x1p-1f, -0x1.715476p-1f, -0x1.63p+0f, 0x1.bd0106p-12f})
#define NEAR_GAUSSIAN_RATE ((exp_rate){-0x1.ffd7e4p-2f, -0x1.713786p-1f, -0x1.63p+0f, 0x0p+0f})
#define GELU_TANH_RATE ((exp_rate){-0x1.2444f2p-4f, -0x1.a5a7dp-4f, -0x1.36cp+3f, -0x1.9d56d8p-9f})
#define HYTANA_RATE ((exp_rate){-0x1.439582p+0f, -0x1.d2d542p+0f, -0x1.18cp-1f, -0x1.2ebf32p-15f})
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
    0x1.207a8p-4f,    0x1.653666p-2f,  0x1.33937p-1f,   0x1.8ccfb4p-1f,  0x1.d1e866p-1f,
    0x1.f4b9ap-1f,    0x1p+0f,         0x1p+0f,         0x0p+0f,         -0x1.9219e6p-14f,
    -0x1.418fd2p-10f, -0x1.736918p-8f, -0x1.6efb68p-6f, -0x1.001d7ap-4f, -0x1.6dc444p-4f,
    -0x1.0cf9dap-4f,  0x1.134ddcp+0f,  0x1.4f2a06p-1f,  0x1.65885ap-2f,  0x1.6279cep-3f,
    0x1.df6d58p-5f,   0x1.83022cp-7f,  0x0p+0f,         0x0p+0f,         0x1p+0f,
    0x1.008836p+0f,   0x1.03eb76p+0f,  0x1.0cf164p+0f,  0x1.25620ep+0f,  0x1.4f0e1ap+0f,
    0x1.6461f6p+0f,   0x1.565c08p+0f,  -0x1.c37712p-2f, -0x1.d3a57ep-3f, -0x1.acb6bp-4f,
    -0x1.733056p-5f,  -0x1.a4cd5ap-7f, -0x1.170426p-9f, 0x0p+0f,         0x0p+0f,
    -0x1.6409dp-13f,  -0x1.01bf38p-6f, -0x1.15f3b8p-4f, -0x1.4ad6f6p-3f, -0x1.60208ep-2f,
    -0x1.2147fap-1f,  -0x1.4d99b4p-1f, -0x1.37ecdep-1f, 0x1.033decp-4f,  0x1.c13056p-6f,
    0x1.5e923cp-7f,   0x1.078e9cp-8f,  0x1.f182bp-11f,  0x1.0e0d16p-13f, 0x0p+0f,
    0x0p+0f,          -0x1.51fe4ap-2f, -0x1.285cfcp-2f, -0x1.c31934p-3f, -0x1.1851fep-3f,
    -0x1.4bfc22p-6f,  0x1.48f702p-4f,  0x1.c3efbp-4f,   0x1.9741d4p-4f};
#define TANH_ORIGIN (0x1p-1f)
#define TANH_BITS 4
#define TANH_CENTRES NULL
ALIGNED UNUSED static const real GELU_PIECES[] = {
    -0x1.5073eep-5f,  -0x1.56811p-4f,   -0x1.05adc6p-3f,  -0x1.588502p-3f,  -0x1.bbddb6p-3f,
    -0x1.10723ep-2f,  -0x1.32b262p-2f,  -0x1.4a410cp-2f,  -0x1.60aa04p-2f,  -0x1.731866p-2f,
    -0x1.7dcf3p-2f,   -0x1.847fa6p-2f,  0x0p+0f,          -0x1.2cc9bap-10f, -0x1.a992dep-8f,
    -0x1.1bc4fcp-6f,  -0x1.5e2846p-2f,  -0x1.05b3bp-2f,   -0x1.82446cp-3f,  -0x1.1e0684p-3f,
    -0x1.795bccp-4f,  -0x1.be4ac6p-5f,  -0x1.17ddb4p-5f,  -0x1.71921p-6f,   -0x1.b4642cp-7f,
    -0x1.d88d8ep-8f,  -0x1.1b4208p-8f,  -0x1.6f29bap-9f,  -0x1p-1f,         -0x1.f1f33p-2f,
    -0x1.d0ed9ep-2f,  -0x1.a45204p-2f,  0x1.2b93dcp-3f,   0x1.66926cp-4f,   0x1.b71e56p-5f,
    0x1.151e6cp-5f,   0x1.2b4dbcp-6f,   0x1.1bf30ap-7f,   0x1.29e716p-8f,   0x1.53ad04p-9f,
    0x1.51f1eap-10f,  0x1.3910a2p-11f,  0x1.5b0e7ep-12f,  0x1.be5512p-13f,  0x1.9543b6p-2f,
    0x1.58d622p-2f,   0x1.15b19cp-2f,   0x1.b32698p-3f,   -0x1.96515ep-6f,  -0x1.766dp-7f,
    -0x1.74204cp-8f,  -0x1.8a9c76p-9f,  -0x1.5719aap-10f, -0x1.012642p-11f, -0x1.bba812p-13f,
    -0x1.aad454p-14f, -0x1.5371b6p-15f, -0x1.df0bb4p-17f, -0x1.98d0a4p-18f, -0x1.969daap-19f,
    -0x1.aad0eep-3f,  -0x1.e1e688p-4f,  -0x1.29e0dep-4f,  -0x1.7aae9ep-5f};
#define GELU_ORIGIN (0x1p+0f)
#define GELU_BITS 4
#define GELU_CENTRES NULL
ALIGNED UNUSED static const real GELU_SLOPE_PIECES[] = {
    -0x1.124a9p-2f,  -0x1.067ee2p-1f, -0x1.7c9e6p-1f,  -0x1.ee3552p-1f, -0x1.499caep+0f,
    -0x1.b4849ap+0f, -0x1.0e98a2p+1f, -0x1.42260ap+1f, -0x1.8e4f42p+1f, -0x1.f1e962p+1f,
    -0x1.29a4a4p+2f, -0x1.59213ep+2f, 0x1p-1f,         0x1.d707dep-3f,  0x1.2f277cp-4f,
    -0x1.1bd64ap-4f, -0x1.05209p-1f,  -0x1.e505eep-2f, -0x1.ce6048p-2f, -0x1.bfb384p-2f,
    -0x1.b1ef58p-2f, -0x1.a6a694p-2f, -0x1.9f5406p-2f, -0x1.99c68p-2f,  -0x1.92ccf4p-2f,
    -0x1.8a040cp-2f, -0x1.80d0d2p-2f, -0x1.76bf46p-2f, -0x1.96cf06p-1f, -0x1.500b4cp-1f,
    -0x1.314ceep-1f, -0x1.1b5184p-1f, 0x1.827eap-5f,   0x1.c9cd62p-6f,  0x1.1f6f26p-6f,
    0x1.7fbd22p-7f,  0x1.d5b14p-8f,   0x1.18d3a6p-8f,  0x1.8d908cp-9f,  0x1.42e88cp-9f,
    0x1.1c04aep-9f,  0x1.1baa26p-9f,  0x1.32a922p-9f,  0x1.52087p-9f,   0x1.a94a6ap-3f,
    0x1.230dc8p-3f,  0x1.9bd36ep-4f,  0x1.2a191cp-4f};
#define GELU_SLOPE_ORIGIN (0x1p+0f)
#define GELU_SLOPE_BITS 4
ALIGNED UNUSED static const real GELU_SLOPE_CENTRES[] = {
    0x1.4p+0f, 0x1.cp+0f, 0x1.2p+1f, 0x1.6p+1f, 0x1.cp+1f, 0x1.2p+2f, 0x1.6p+2f, 0x1.ap+2f,
    0x1p+3f,   0x1.4p+3f, 0x1.8p+3f, 0x1.cp+3f, 0x0p+0f,   0x1.8p-2f, 0x1.4p-1f, 0x1.cp-1f};
#endif
#if TABLE_SIZE == 8
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1p+0f, 0x1.ff8874p-2f};
ALIGNED UNUSED static const real EXP_POWERS[] = {0x1p+0f,        0x1.172b84p+0f, 0x1.306fep+0f,
                                                 0x1.4bfdaep+0f, 0x1.6a09e6p+0f, 0x1.8ace54p+0f,
                                                 0x1.ae89fap+0f, 0x1.d5818ep+0f};
ALIGNED UNUSED static const real_bits EXP_POWER_OFFSETS[] = {
    (real_bits)0,       (real_bits)-289342, (real_bits)-509968, (real_bits)-655657,
    (real_bits)-719629, (real_bits)-694486, (real_bits)-572163, (real_bits)-343865};
ALIGNED UNUSED static const real LOG1P_SERIES[] = {-0x1.fd7d6cp-2f, 0x1.3b5a0cp-2f, -0x1.4638c4p-3f,
                                                   0x1.58926p-5f};
ALIGNED UNUSED static const real TANH_PIECES[] = {
    -0x1.5c6b1cp-4f, 0x1.b1369ap-2f,  0x1.bc552cp-1f,  0x1p+0f,         0x0p+0f,
    0x1.244cfep-12f, -0x1.277566p-7f, -0x1.bfcc56p-4f, 0x1.709dc8p+0f,  0x1.399982p-1f,
    0x1.a60d14p-4f,  0x0p+0f,         0x1p+0f,         0x1.fdbe46p-1f,  0x1.0e669cp+0f,
    0x1.761d74p+0f,  -0x1.853494p-1f, -0x1.00d58ep-2f, -0x1.f21494p-6f, 0x0p+0f,
    0x1.7dc0dap-12f, 0x1.d03484p-6f,  -0x1.e9d274p-4f, -0x1.7b6eb4p-1f, 0x1.7f43bp-3f,
    0x1.7e7b8ep-5f,  0x1.07063ap-8f,  0x0p+0f,         -0x1.5e6046p-2f, -0x1.b5a226p-2f,
    -0x1.11f4a4p-2f, 0x1.4ae3a6p-3f,  -0x1.2613a4p-6f, -0x1.b2f50ep-9f, -0x1.a2c054p-13f,
    0x0p+0f,         0x1.f9d8ap-5f,   0x1.542a86p-3f,  0x1.9fac3p-4f,   -0x1.6703fep-7f};
#define TANH_ORIGIN (0x1p-1f)
#define TANH_BITS 3
#define TANH_CENTRES NULL
ALIGNED UNUSED static const real GELU_PIECES[] = {
    -0x1.bdf548p-6f, -0x1.88bbc2p-4f, -0x1.855f26p-3f,  -0x1.1aa2cep-2f,  -0x1.54b35ap-2f,
    -0x1.76305p-2f,  0x0p+0f,         -0x1.79ba36p-9f,  -0x1.8df4c6p-2f,  -0x1.f8b6eep-3f,
    -0x1.faf226p-4f, -0x1.a652acp-5f, -0x1.3d6b44p-6f,  -0x1.c07ef4p-8f,  -0x1p-1f,
    -0x1.e989eep-2f, 0x1.a385bep-3f,  0x1.7c5172p-4f,   0x1.08c032p-5f,   0x1.32dc02p-7f,
    0x1.42c826p-9f,  0x1.5542a2p-11f, 0x1.976f26p-2f,   0x1.52b016p-2f,   -0x1.d4b7e8p-5f,
    -0x1.1e8b6ap-6f, -0x1.0ac516p-8f, -0x1.a59c72p-11f, -0x1.281934p-13f, -0x1.948022p-16f,
    -0x1.e5bac6p-3f, -0x1.1a6108p-3f, 0x1.b59a5cp-8f,   0x1.5c9fe6p-10f,  0x1.a91ee6p-13f,
    0x1.c9c6f4p-16f, 0x1.b1b298p-19f, 0x1.98128ap-22f,  0x1.60a8a2p-4f,   0x1.b2d524p-6f};
#define GELU_ORIGIN (0x1p+0f)
#define GELU_BITS 3
#define GELU_CENTRES NULL
ALIGNED UNUSED static const real GELU_SLOPE_PIECES[] = {
    -0x1.92228ep-2f, -0x1.b5e2ep-1f,  -0x1.7f6eap+0f,  -0x1.2875cp+1f,  -0x1.c0627cp+1f,
    -0x1.418b06p+2f, 0x1p-1f,         0x1.0b0448p-10f, -0x1.f6eb9ep-2f, -0x1.c6d9dp-2f,
    -0x1.ac1bb8p-2f, -0x1.9c83f8p-2f, -0x1.8e689cp-2f, -0x1.7bcfeep-2f, -0x1.92a70ep-1f,
    -0x1.261676p-1f, 0x1.365accp-5f,  0x1.df25b6p-7f,  0x1.73d978p-8f,  0x1.662894p-9f,
    0x1.19859ep-9f,  0x1.41763ep-9f,  0x1.65dbb8p-3f,  0x1.602d64p-4f};
#define GELU_SLOPE_ORIGIN (0x1p+0f)
#define GELU_SLOPE_BITS 3
ALIGNED UNUSED static const real GELU_SLOPE_CENTRES[] = {0x1.8p+0f, 0x1.4p+1f, 0x1p+2f, 0x1.8p+2f,
                                                         0x1.2p+3f, 0x1.ap+3f, 0x0p+0f, 0x1.8p-1f};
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
#define GELU_TANH_RATE ((exp_rate){-0x1.2444f2p-4f, -0x1.a5a7dp-4f, -0x1.36cp+3f, -0x1.9d56d8p-9f})
#define HYTANA_RATE ((exp_rate){-0x1.439582p+0f, -0x1.d2d542p+0f, -0x1.18cp-1f, -0x1.2ebf32p-15f})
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
    0x1.cf6f98p-1f,   0x1.e1fbfap-1f,   0x1.ed9506p-1f,   0x1.f4bfd6p-1f,   0x1.f92582p-1f,
    0x1.fbd50ap-1f,   0x1.fd77d2p-1f,   0x1.fe767ap-1f,   0x1.ff45f6p-1f,   0x1.ffbb88p-1f,
    0x1.ffe6cep-1f,   0x1.fff6bcp-1f,   0x1.fffc98p-1f,   0x1.fffebep-1f,   0x1.ffff8ap-1f,
    0x1.ffffd4p-1f,   0x1.fffff6p-1f,   0x1p+0f,          0x0p+0f,          0x1.7ee102p-4f,
    0x1.3d6bc8p-3f,   0x1.b8fd04p-3f,   0x1.18a39ap-2f,   0x1.52c2c6p-2f,   0x1.a5729ep-2f,
    0x1.05087p-1f,    0x1.3157ep-1f,    0x1.5789p-1f,     0x1.77d838p-1f,   0x1.92bfb4p-1f,
    0x1.a8dbccp-1f,   0x1.bad50ap-1f,   0x1.72166ep-3f,   0x1.d22c56p-4f,   0x1.21626p-4f,
    0x1.640fe8p-5f,   0x1.b3aef8p-6f,   0x1.09a70ap-6f,   0x1.43498ap-7f,   0x1.88ee6cp-8f,
    0x1.73bf78p-9f,   0x1.11c304p-10f,  0x1.92fa62p-12f,  0x1.2887d6p-13f,  0x1.b45e9ap-15f,
    0x1.41116ap-16f,  0x1.d875ccp-18f,  0x1.5b9e16p-19f,  0x1.3578bcp-21f,  0x0p+0f,
    0x1p+0f,          0x1.fb86b6p-1f,   0x1.f3b35ep-1f,   0x1.e842cap-1f,   0x1.d98b36p-1f,
    0x1.c7f724p-1f,   0x1.a945bap-1f,   0x1.7aeaeep-1f,   0x1.49e6cap-1f,   0x1.197fd8p-1f,
    0x1.d834e4p-2f,   0x1.86616ep-2f,   0x1.3ee738p-2f,   0x1.01fbacp-2f,   -0x1.4efe28p-3f,
    -0x1.b6dc9ap-4f,  -0x1.16fabap-4f,  -0x1.5c3134p-5f,  -0x1.adce7ap-6f,  -0x1.0787fcp-6f,
    -0x1.41ec4ap-7f,  -0x1.881258p-8f,  -0x1.730bd2p-9f,  -0x1.11bc4ap-10f, -0x1.919572p-12f,
    -0x1.2b682cp-13f, -0x1.c2b1bcp-15f, -0x1.25015ap-16f, -0x1.e9bba4p-18f, -0x1.a27ba2p-20f,
    -0x1.d0c0bcp-22f, 0x0p+0f,          0x1.97cf1cp-18f,  -0x1.7b83fap-4f,  -0x1.35d08cp-3f,
    -0x1.a48922p-3f,  -0x1.039104p-2f,  -0x1.2db96ap-2f,  -0x1.5e0b6ap-2f,  -0x1.826474p-2f,
    -0x1.897dep-2f,   -0x1.79c868p-2f,  -0x1.5a9b12p-2f,  -0x1.331924p-2f,  -0x1.08a24cp-2f,
    -0x1.be3e96p-3f,  0x1.677a8ap-4f,   0x1.020556p-4f,   0x1.59b8dap-5f,   0x1.bd130ep-6f,
    0x1.17c96p-6f,    0x1.5acf72p-7f,   0x1.aa3c4ap-8f,   0x1.049488p-8f,   0x1.f542a6p-10f,
    0x1.7232a2p-11f,  0x1.10c0dap-12f,  0x1.9190f6p-14f,  0x1.2782c8p-15f,  0x1.b2e132p-17f,
    0x1.3ff98ep-18f,  0x1.d6da56p-20f,  0x1.b841bp-22f,   0x0p+0f,          -0x1.55ee5cp-2f,
    -0x1.4951d4p-2f,  -0x1.34fcd6p-2f,  -0x1.182598p-2f,  -0x1.e8f426p-3f,  -0x1.985726p-3f,
    -0x1.16edep-3f,   -0x1.bed2f4p-5f,  0x1.cd443p-7f,    0x1.05e854p-4f,   0x1.832378p-4f,
    0x1.bcebc6p-4f,   0x1.c4a5eap-4f,   0x1.abb02cp-4f,   -0x1.936696p-6f,  -0x1.7d6b6cp-6f,
    -0x1.2474eap-6f,  -0x1.9e11bp-7f,   -0x1.0d10fcp-7f,  -0x1.46df94p-8f,  -0x1.71a19ap-9f,
    -0x1.c13a52p-10f, -0x1.faf63ap-11f, -0x1.6b3404p-12f, -0x1.3214b8p-13f, -0x1.f9b88cp-16f,
    0x1.1ed51ep-18f,  -0x1.d3cfd6p-16f, 0x1.e9d28ep-21f,  -0x1.d83638p-17f, -0x1.647faep-21f,
    0x0p+0f,          0x1.06a592p-6f,   0x1.d5a0eap-5f,   0x1.ac4752p-4f,   0x1.ff2678p-4f,
    0x1.3cf93p-3f,    0x1.8ea0aep-3f,   0x1.55e11p-3f,    0x1.44618ap-3f,   0x1.ebb31p-4f,
    0x1.5f5d8ap-4f,   0x1.36133p-5f,    0x1.268ba6p-6f,   -0x1.0ab6a6p-8f,  -0x1.3f21ap-6f};
#define TANH_ORIGIN (0x1.4p-1f)
#define TANH_BITS 5
ALIGNED UNUSED static const real TANH_CENTRES[] = {
    0x1.8p+0f,  0x1.cp+0f,  0x1p+1f,    0x1.2p+1f,  0x1.4p+1f,  0x1.6p+1f,  0x1.8p+1f,  0x1.ap+1f,
    0x1.dp+1f,  0x1.08p+2f, 0x1.28p+2f, 0x1.48p+2f, 0x1.68p+2f, 0x1.88p+2f, 0x1.a8p+2f, 0x1.c8p+2f,
    0x1.f8p+2f, 0x1.1cp+3f, 0x0p+0f,    0x1.8p-4f,  0x1.4p-3f,  0x1.cp-3f,  0x1.2p-2f,  0x1.6p-2f,
    0x1.cp-2f,  0x1.2p-1f,  0x1.6p-1f,  0x1.ap-1f,  0x1.ep-1f,  0x1.1p+0f,  0x1.3p+0f,  0x1.5p+0f};
ALIGNED UNUSED static const real GELU_PIECES[] = {
    -0x1.274d78p-2f,  -0x1.4bc796p-2f,  -0x1.61bd6cp-2f,  -0x1.6fb1f2p-2f,  -0x1.7c6d6p-2f,
    -0x1.8590a6p-2f,  -0x1.8a572ap-2f,  -0x1.8ce3dep-2f,  -0x1.8e7d8p-2f,   -0x1.8e67c2p-2f,
    -0x1.8ce504p-2f,  -0x1.8a7446p-2f,  0x0p+0f,          -0x1.2387aap-3f,  -0x1.9ddf04p-3f,
    -0x1.f54a46p-3f,  -0x1.7aeeeep-4f,  -0x1.bba4a6p-5f,  -0x1.138088p-5f,  -0x1.66fed6p-6f,
    -0x1.94cc3ep-7f,  -0x1.9c025cp-8f,  -0x1.b861dap-9f,  -0x1.cedc68p-10f, -0x1.e2f78ep-12f,
    0x1.d6a30ep-12f,  0x1.036d96p-10f,  0x1.68dcd4p-10f,  -0x1p-1f,         -0x1.222942p-2f,
    -0x1.9a2b28p-3f,  -0x1.2893aap-3f,  0x1.af5e2p-5f,    0x1.bf2b3ep-6f,   0x1.f0b402p-7f,
    0x1.24b4c6p-7f,   0x1.22edacp-8f,   0x1.084c76p-9f,   0x1.11db1ep-10f,  0x1.3c0a98p-11f,
    0x1.477fd4p-12f,  0x1.5e9358p-13f,  0x1.d2568ap-14f,  0x1.666c04p-14f,  0x1.988446p-2f,
    0x1.a0c93ap-3f,   0x1.130d56p-3f,   0x1.73fca8p-4f,   -0x1.8fed3p-6f,   -0x1.7223aap-7f,
    -0x1.70d046p-8f,  -0x1.87cac4p-9f,  -0x1.4fbf7ap-10f, -0x1.fa6d32p-12f, -0x1.b69bbep-13f,
    -0x1.a71a08p-14f, -0x1.4b107ep-15f, -0x1.d72b18p-17f, -0x1.9421f2p-18f, -0x1.9350f2p-19f,
    -0x1.ffd202p-3f,  -0x1.dc1abep-4f,  -0x1.27ac88p-4f,  -0x1.78a186p-5f,  0x1.428c02p-7f,
    0x1.0da606p-8f,   0x1.e9d30cp-10f,  0x1.e732e6p-11f,  0x1.65f0e6p-12f,  0x1.cd63bep-14f,
    0x1.5bc55ep-15f,  0x1.1f71dap-16f,  0x1.708dc8p-18f,  0x1.b7c376p-20f,  0x1.a55b4ep-22f,
    0x1.eca39ap-26f,  0x1.0fcb1ap-3f,   0x1.cf767p-5f,    0x1.12a552p-5f,   0x1.4a4a5p-6f,
    -0x1.e1108ap-9f,  -0x1.6c718cp-10f, -0x1.2c3e56p-11f, -0x1.092dacp-12f, -0x1.6495ep-14f,
    -0x1.86919ap-16f, -0x1.fb2722p-18f, -0x1.7965b4p-19f, -0x1.ab7044p-21f, -0x1.94eb78p-23f,
    -0x1.e48ceap-25f, -0x1.57c0c8p-26f, -0x1.f1b3dcp-5f,  -0x1.97770ep-6f,  -0x1.c9cfccp-7f,
    -0x1.052a7ap-7f,  0x1.cb07fap-10f,  0x1.3cde2cp-11f,  0x1.2611dcp-13f,  -0x1.7c357cp-13f,
    0x1.c1b044p-17f,  0x1.bba08cp-20f,  -0x1.8a1b94p-22f, 0x1.5f6a54p-21f,  0x1.a9af22p-23f,
    0x1.4767cp-26f,   0x1.dc7d08p-24f,  0x1.00a7f6p-23f,  0x1.4822bep-6f,   0x1.630dd6p-6f,
    0x1.67c6eap-9f,   0x1.03951ap-8f};
#define GELU_ORIGIN (0x1p+0f)
#define GELU_BITS 4
ALIGNED UNUSED static const real GELU_CENTRES[] = {
    0x1.4p+0f, 0x1.cp+0f, 0x1.2p+1f, 0x1.6p+1f, 0x1.cp+1f, 0x1.2p+2f, 0x1.6p+2f, 0x1.ap+2f,
    0x1p+3f,   0x1.4p+3f, 0x1.8p+3f, 0x1.cp+3f, 0x0p+0f,   0x1.8p-2f, 0x1.4p-1f, 0x1.cp-1f};
ALIGNED UNUSED static const real GELU_SLOPE_PIECES[] = {
    -0x1.12482ep-2f,  -0x1.067d9ap-1f,  -0x1.7c9de4p-1f,  -0x1.ee351ap-1f,  -0x1.499c08p+0f,
    -0x1.b48462p+0f,  -0x1.0e9898p+1f,  -0x1.422606p+1f,  -0x1.8e4f3p+1f,   -0x1.f1e964p+1f,
    -0x1.29a4a8p+2f,  -0x1.59214p+2f,   0x1p-1f,          0x1.d70836p-3f,   0x1.2f281p-4f,
    -0x1.1bd5ecp-4f,  -0x1.04b72ap-1f,  -0x1.e49718p-2f,  -0x1.ce2314p-2f,  -0x1.bf8fd8p-2f,
    -0x1.b1aa0cp-2f,  -0x1.a6894cp-2f,  -0x1.9f46c4p-2f,  -0x1.99c07ep-2f,  -0x1.92c7ap-2f,
    -0x1.8a07f6p-2f,  -0x1.80d7fcp-2f,  -0x1.76c796p-2f,  -0x1.98844cp-1f,  -0x1.4fa39ep-1f,
    -0x1.31082ep-1f,  -0x1.1b2312p-1f,  0x1.7d4d72p-5f,   0x1.c27e0ap-6f,   0x1.1c6c04p-6f,
    0x1.7cd13cp-7f,   0x1.cc808ep-8f,   0x1.158fc8p-8f,   0x1.8b2bb4p-9f,   0x1.41ed52p-9f,
    0x1.1a85c4p-9f,   0x1.1b6b0ep-9f,   0x1.32d778p-9f,   0x1.522664p-9f,   0x1.ffd1a4p-3f,
    0x1.224172p-3f,   0x1.9aabbp-4f,    0x1.295cfp-4f,    -0x1.1e1ea8p-6f,  -0x1.27594p-7f,
    -0x1.45a5c8p-8f,  -0x1.7ba986p-9f,  -0x1.6e8fc8p-10f, -0x1.3670ap-11f,  -0x1.189d22p-12f,
    -0x1.fc988p-14f,  -0x1.b5f78p-16f,  0x1.53c4b6p-16f,  0x1.33301p-15f,   0x1.6341dcp-15f,
    -0x1.0fa6bap-3f,  -0x1.157274p-4f,  -0x1.6de85ep-5f,  -0x1.ee920cp-6f,  0x1.93e672p-8f,
    0x1.752c3cp-9f,   0x1.6fa5a4p-10f,  0x1.90089p-11f,   0x1.54ae3cp-12f,  0x1.04fedap-13f,
    0x1.87dbd2p-15f,  0x1.4bfb9p-16f,   0x1.40607cp-17f,  0x1.965302p-19f,  0x1.e6e97ep-22f,
    0x1.1dd522p-22f,  0x1.f16186p-5f,   0x1.ded08ap-6f,   0x1.27afacp-6f,   0x1.786954p-7f,
    -0x1.07ca28p-9f,  -0x1.b4976p-11f,  -0x1.98282ep-12f, -0x1.6a3b24p-13f, -0x1.241c14p-14f,
    -0x1.5b7c02p-16f, -0x1.6ab4fcp-17f, -0x1.61af8ep-18f, -0x1.4ad4cp-20f,  -0x1.a6838cp-22f,
    -0x1.d7dfe6p-23f, -0x1.2bfcbap-24f, -0x1.4716a4p-6f,  -0x1.7160e4p-7f,  -0x1.c9f07p-8f,
    -0x1.f70724p-9f};
#define GELU_SLOPE_ORIGIN (0x1p+0f)
#define GELU_SLOPE_BITS 4
ALIGNED UNUSED static const real GELU_SLOPE_CENTRES[] = {
    0x1.4p+0f, 0x1.cp+0f, 0x1.2p+1f, 0x1.6p+1f, 0x1.cp+1f, 0x1.2p+2f, 0x1.6p+2f, 0x1.ap+2f,
    0x1p+3f,   0x1.4p+3f, 0x1.8p+3f, 0x1.cp+3f, 0x0p+0f,   0x1.8p-2f, 0x1.4p-1f, 0x1.cp-1f};
#endif
#if TABLE_SIZE == 8
ALIGNED UNUSED static const real EXP_SERIES[] = {0x1p+0f, 0x1p-1f, 0x1.555c86p-3f, 0x1.5558ap-5f};
ALIGNED UNUSED static const real EXP_POWERS[] = {0x1p+0f,        0x1.172b84p+0f, 0x1.306fep+0f,
                                                 0x1.4bfdaep+0f, 0x1.6a09e6p+0f, 0x1.8ace54p+0f,
                                                 0x1.ae89fap+0f, 0x1.d5818ep+0f};
ALIGNED UNUSED static const real_bits EXP_POWER_OFFSETS[] = {
    (real_bits)0,       (real_bits)-289342, (real_bits)-509968, (real_bits)-655657,
    (real_bits)-719629, (real_bits)-694486, (real_bits)-572163, (real_bits)-343865};
ALIGNED UNUSED static const real LOG1P_SERIES[] = {
    -0x1.ffffccp-2f, 0x1.554d22p-2f,  -0x1.ff160ap-3f, 0x1.9305f6p-3f, -0x1.39818cp-3f,
    0x1.b23326p-4f,  -0x1.d1f56ap-5f, 0x1.443a38p-6f,  -0x1.a6f30ap-9f};
ALIGNED UNUSED static const real TANH_PIECES[] = {
    0x1.e1fbf8p-1f,   0x1.fbd50ap-1f,   0x1.ffcaacp-1f,   0x1.ffff06p-1f,   0x1p+0f,
    0x0p+0f,          0x1.d9353ep-2f,   0x1.85efacp-1f,   0x1.d22caep-4f,   0x1.09a7a8p-6f,
    0x1.aa8536p-11f,  0x1.f42a6ap-17f,  0x1.3a882ap-25f,  0x1p+0f,          0x1.92a948p-1f,
    0x1.ae0dc2p-2f,   -0x1.b6d43ep-4f,  -0x1.077f52p-6f,  -0x1.aa95eep-11f, -0x1.f539bcp-17f,
    -0x1.4617cap-24f, -0x1.45def6p-25f, -0x1.74276ep-2f,  -0x1.478786p-2f,  0x1.01b7fep-4f,
    0x1.5996b6p-7f,   0x1.1c2412p-11f,  0x1.4d9fe6p-17f,  0x1.b9e6f2p-26f,  -0x1.555496p-2f,
    -0x1.81deeap-4f,  0x1.a85b3p-4f,    -0x1.8282fep-6f,  -0x1.4e1294p-8f,  -0x1.189422p-12f,
    -0x1.46aacap-18f, 0x1.381cf2p-27f,  -0x1.284028p-14f, 0x1.514062p-3f,   0x1.c7e42cp-6f,
    0x1.e784aap-9f,   0x1.f33d3ap-10f,  0x1.c05c6p-14f,   0x1.082c82p-19f,  0x1.117cfap-28f,
    0x1.12ae4p-3f,    -0x1.ba84dp-6f,   -0x1.7aef14p-5f,  0x1.3cfa5cp-9f,   -0x1.21052ep-11f,
    -0x1.549aecp-15f, -0x1.a4e328p-21f, -0x1.760f1cp-28f, -0x1.154172p-8f,  -0x1.97451p-5f,
    0x1.1c07ap-6f,    -0x1.0cbd32p-9f,  0x1.a5db1cp-14f,  0x1.7a188ap-17f,  0x1.cbe92p-23f,
    0x1.a3c5eap-31f,  -0x1.6c7d86p-5f,  0x1.a29146p-6f,   0x1.23cc2ap-9f};
#define TANH_ORIGIN (0x1.8p-1f)
#define TANH_BITS 3
ALIGNED UNUSED static const real TANH_CENTRES[] = {0x1.cp+0f,  0x1.6p+1f, 0x1.1p+2f, 0x1.9p+2f,
                                                   0x1.28p+3f, 0x0p+0f,   0x1p-1f,   0x1p+0f};
ALIGNED UNUSED static const real GELU_PIECES[] = {
    -0x1.3bf866p-2f,  -0x1.69765cp-2f,  -0x1.81c2a8p-2f,  -0x1.8bd152p-2f,  -0x1.8ead6ep-2f,
    -0x1.8bc5e8p-2f,  0x0p+0f,          -0x1.cd1e0cp-3f,  -0x1.1f924ap-4f,  -0x1.ba5f68p-6f,
    -0x1.1e0086p-7f,  -0x1.419c5cp-9f,  0x1.0fa1p-14f,    0x1.3979cp-10f,   -0x1p-1f,
    -0x1.5bd52ep-3f,  0x1.33acbap-5f,   0x1.7ab21ep-7f,   0x1.8111eap-9f,   0x1.9afe1ap-11f,
    0x1.d0244p-13f,   0x1.92c09cp-14f,  0x1.98843ep-2f,   0x1.c30a06p-4f,   -0x1.0d6414p-6f,
    -0x1.0acfd2p-8f,  -0x1.9469c4p-11f, -0x1.2d03f8p-13f, -0x1.80a944p-16f, -0x1.1882aep-18f,
    -0x1.ffd1a2p-3f,  -0x1.d681fep-5f,  0x1.9e81bep-8f,   0x1.51fd72p-10f,  0x1.889b7p-13f,
    0x1.b56304p-16f,  0x1.8b37a4p-19f,  0x1.795e56p-22f,  0x1.0fe80ep-3f,   0x1.a8740cp-6f,
    -0x1.218068p-9f,  -0x1.87afacp-12f, -0x1.64399cp-15f, -0x1.2cf6a4p-18f, -0x1.8661fap-22f,
    -0x1.16d776p-25f, -0x1.f826a4p-5f,  -0x1.5668eap-7f,  0x1.880b38p-11f,  0x1.9ec48ap-14f,
    0x1.4d97b8p-17f,  0x1.ab5a54p-21f,  0x1.9b033cp-25f,  0x1.37cbc4p-28f,  0x1.842472p-6f,
    0x1.011fdap-8f,   -0x1.d83674p-13f, -0x1.d0d756p-16f, -0x1.129c2p-19f,  -0x1.08565cp-23f,
    -0x1.822636p-28f, -0x1.1b3068p-32f, -0x1.729f88p-8f,  -0x1.8a47b8p-10f};
#define GELU_ORIGIN (0x1p+0f)
#define GELU_BITS 3
ALIGNED UNUSED static const real GELU_CENTRES[] = {0x1.8p+0f, 0x1.4p+1f, 0x1p+2f, 0x1.8p+2f,
                                                   0x1.2p+3f, 0x1.ap+3f, 0x0p+0f, 0x1.8p-1f};
ALIGNED UNUSED static const real GELU_SLOPE_PIECES[] = {
    -0x1.91eae4p-2f,  -0x1.b5dd92p-1f,  -0x1.7f686ep+0f,  -0x1.287554p+1f,  -0x1.c06218p+1f,
    -0x1.418b32p+2f,  0x1p-1f,          0x1.0cdf2p-10f,   -0x1.f4991p-2f,   -0x1.c61ed4p-2f,
    -0x1.ab65f6p-2f,  -0x1.9c5f7p-2f,   -0x1.8e698p-2f,   -0x1.7bef4cp-2f,  -0x1.988448p-1f,
    -0x1.2533d8p-1f,  0x1.227c4ap-5f,   0x1.ce332cp-7f,   0x1.5db668p-8f,   0x1.5f2e3ep-9f,
    0x1.1682eep-9f,   0x1.41dcaep-9f,   0x1.ffd162p-3f,   0x1.5c79f6p-4f,   -0x1.97433p-7f,
    -0x1.ee13d2p-9f,  -0x1.d66504p-11f, -0x1.7d322ap-13f, 0x1.b64544p-19f,  0x1.5157c4p-15f,
    -0x1.0fc602p-3f,  -0x1.2bec3ap-5f,  0x1.0cf51cp-8f,   0x1.0b6698p-10f,  0x1.922362p-13f,
    0x1.2eed96p-15f,  0x1.6b6edep-18f,  0x1.7aa76ep-21f,  0x1.f80998p-5f,   0x1.d651dap-7f,
    -0x1.57827ap-10f, -0x1.142d2cp-12f, -0x1.4f149ap-15f, -0x1.69d0cap-18f, -0x1.58e718p-21f,
    -0x1.5eb92ep-24f, -0x1.83c628p-6f,  -0x1.5716dp-8f,   0x1.99a80ap-12f,  0x1.e379a6p-15f,
    0x1.0acc06p-17f,  0x1.21bb12p-21f,  0x1.3ed7e8p-24f,  0x1.525a6ep-28f,  0x1.71ba1ap-8f,
    0x1.cf9938p-10f};
#define GELU_SLOPE_ORIGIN (0x1p+0f)
#define GELU_SLOPE_BITS 3
ALIGNED UNUSED static const real GELU_SLOPE_CENTRES[] = {0x1.8p+0f, 0x1.4p+1f, 0x1p+2f, 0x1.8p+2f,
                                                         0x1.2p+3f, 0x1.ap+3f, 0x0p+0f, 0x1.8p-1f};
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
    ((exp_rate){-0x1p-1, -0x1.71547652b82fep-1, -0x1.62e42fefap+0, -0x1.cf79abc9e3b3ap-39})
#define NEAR_GAUSSIAN_RATE                                                                         \
    ((exp_rate){-0x1.ffd7e31010c2ap-2, -0x1.713786d9c7c09p-1, -0x1.63p+0, 0x0p+0})
#define GELU_TANH_RATE                                                                             \
    ((exp_rate){-0x1.2444f2a4d8b4bp-4, -0x1.a5a7cf7572a98p-4, -0x1.36d9d56d7p+3,                   \
                -0x1.d4921390cf501p-35})
#define HYTANA_RATE                                                                                \
    ((exp_rate){-0x1.4395810624dd3p+0, -0x1.d2d54197a9531p+0, -0x1.18c4bafccp-1,                   \
                -0x1.c78a0dad06a0fp-39})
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
