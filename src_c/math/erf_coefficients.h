/* Written by generate_erf.py. From ERF_REACH on, erf rounds to 1. */
#if PRECISION == 32
#define ERF_REACH (0x1p+2f)
ALIGNED UNUSED static const real ERF_SERIES[] = {0x1.06ebaep-3f,   0x1.45f294p-1f,  0x1.a52204p-4f,
                                                 -0x1.3ca1aep-6f,  0x1.bbb30ep-13f, 0x1.4702fp-10f,
                                                 -0x1.8df116p-12f, 0x1.53daeep-15f};
#endif
#if PRECISION == 64
#define ERF_REACH (0x1.8p+2)
ALIGNED UNUSED static const real ERF_SERIES[] = {
    0x1.06eba8214db65p-3,   0x1.45f306dc9c9ccp-1,   0x1.a4f4e2a18d56fp-4,   -0x1.3966858620cb2p-6,
    -0x1.b6b6e20f8502ap-13, 0x1.bca6cdfa6b7bap-10,  -0x1.35688f6b4fc8bp-11, 0x1.b39dae7192ac6p-16,
    0x1.0d8ed52f43b4ap-14,  -0x1.eb4e7fbe18521p-16, 0x1.702766568f47ap-19,  0x1.e5d5b8bcc0634p-19,
    -0x1.4c23f9ef7bd3p-19,  0x1.d9c1db4999de6p-21,  -0x1.950091a2f9abfp-23, 0x1.e54dfebc9b689p-27,
    0x1.9c643f9ed365p-28,   -0x1.76f6d54b77a76p-29, 0x1.4c6e13b875eep-31,   -0x1.77f1006d17997p-34,
    0x1.133b6836abaf5p-37,  -0x1.dfacdffb5b636p-42, 0x1.7be43b2e064eep-47};
#endif
