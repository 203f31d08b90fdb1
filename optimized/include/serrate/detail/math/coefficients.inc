// Written by tools/coefficients.py. Do not edit.
// clang-format off

template <class V>
constexpr double kLn2 = kIsFloat<V> ? 0x1.62e43p-1 : 0x1.62e42fefa39efp-1;
template <class V>
constexpr double kLn2Low = kIsFloat<V> ? -0x1.05c61p-29 : 0x1.abc9e3b39803fp-56;

template <class V>
constexpr double kLog2E = kIsFloat<V> ? 0x1.715476p+0 : 0x1.71547652b82fep+0;

// exp(x) = 1 + x + x^2 P(x) for |x| <= ln(2)/2.
template <class V>
SERRATE_LANEWISE V exp_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-28.3.
    return polynomial(x, 0x1.fffffcp-2, 0x1.555492p-3, 0x1.5558aap-5, 0x1.123984p-7, 0x1.6a53fep-10);
  } else {
    // Error 2^-57.9.
    return polynomial(x, 0x1.000000000000ap-1, 0x1.5555555555501p-3, 0x1.55555555506aep-5, 0x1.1111111125feap-7,
                      0x1.6c16c1847b8a6p-10, 0x1.a01a0133984ep-13, 0x1.a019995067169p-16, 0x1.71df11001362ep-19,
                      0x1.28ae0bc56ab9dp-22, 0x1.ad9f32b920264p-26);
  }
}

// expm1(x) = x + x^2 P(x) for |x| <= ln(2)/2.
template <class V>
SERRATE_LANEWISE V expm1_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-31.0.
    return polynomial(x, 0x1p-1, 0x1.555554p-3, 0x1.5554fp-5, 0x1.111302p-7, 0x1.6d436ep-10, 0x1.9e154cp-13);
  } else {
    // Error 2^-61.5.
    return polynomial(x, 0x1p-1, 0x1.5555555555559p-3, 0x1.555555555554dp-5, 0x1.111111110f656p-7,
                      0x1.6c16c16c1ab03p-10, 0x1.a01a01b0029e2p-13, 0x1.a01a018e0ba0fp-16, 0x1.71ddf8128f34cp-19,
                      0x1.27e5134586d4fp-22, 0x1.af5f255fe6ccap-26, 0x1.1f1a1ccdcf79cp-29);
  }
}

// sinh(t) = t + t^3 P(t^2) for |t| <= ln(2)/2.
template <class V>
SERRATE_LANEWISE V sinh_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-34.1.
    return polynomial(x, 0x1.555556p-3, 0x1.110fep-7, 0x1.a293ccp-13);
  } else {
    // Error 2^-61.7.
    return polynomial(x, 0x1.5555555555559p-3, 0x1.111111110f653p-7, 0x1.a01a01b004709p-13, 0x1.71ddf80d0ac4dp-19,
                      0x1.af5f2ff9c55acp-26);
  }
}

// cosh(t) = 1 + t^2 P(t^2) for |t| <= ln(2)/2.
template <class V>
SERRATE_LANEWISE V cosh_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-33.2.
    return polynomial(x, 0x1p-1, 0x1.5554e4p-5, 0x1.6d514ep-10);
  } else {
    // Error 2^-58.0.
    return polynomial(x, 0x1.000000000000bp-1, 0x1.5555555550264p-5, 0x1.6c16c1853eaa5p-10, 0x1.a019978c99cdp-16,
                      0x1.28af7b410c673p-22);
  }
}

// t coth(t) = 1 + t^2 P(t^2) for |t| <= ln(2)/4.
template <class V>
SERRATE_LANEWISE V coth_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-28.7.
    return polynomial(x, 0x1.55551ep-2, -0x1.6aa3dcp-6);
  } else {
    // Error 2^-60.0.
    return polynomial(x, 0x1.555555555553ep-2, -0x1.6c16c16bebc4bp-6, 0x1.1566aaf22ac34p-9, -0x1.bbd41be9a068fp-13,
                      0x1.6376661aa9b28p-16);
  }
}

template <class V>
constexpr double kSqrtHalf = kIsFloat<V> ? 0x1.6a09e6p-1 : 0x1.6a09e667f3bcdp-1;

template <class V>
constexpr double kLog2ELow = kIsFloat<V> ? 0x1.4ae0cp-26 : 0x1.777d0ffda0d24p-56;

// log(m) = 2 s + s^3 P(s^2) for s = (m - 1) / (m + 1) and m within a factor sqrt(2) of 1.
template <class V>
SERRATE_LANEWISE V log_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-30.2.
    return polynomial(x, 0x1.55557ap-1, 0x1.995ed4p-2, 0x1.31e0eep-2);
  } else {
    // Error 2^-59.5.
    return polynomial(x, 0x1.5555555555592p-1, 0x1.999999997ff0ep-2, 0x1.24924941e33d7p-2, 0x1.c71c5211905b6p-3,
                      0x1.74663dbeb1d5cp-3, 0x1.39a1cd40f39e8p-3, 0x1.2f050ec66f074p-3);
  }
}

// log2(m) = 2 log2(e) s + s^3 P(s^2), likewise.
template <class V>
SERRATE_LANEWISE V log2_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-30.2.
    return polynomial(x, 0x1.ec70d2p-1, 0x1.274ca2p-1, 0x1.b93e42p-2);
  } else {
    // Error 2^-59.5.
    return polynomial(x, 0x1.ec709dc3a0455p-1, 0x1.2776c50ee73cep-1, 0x1.a61762d1fa52fp-2, 0x1.484afcf7cf36dp-2,
                      0x1.0ca11e6734d7cp-2, 0x1.c479afb11c706p-3, 0x1.b52a620d539ffp-3);
  }
}

template <class V>
constexpr double kTwoThirds = kIsFloat<V> ? 0x1.555556p-1 : 0x1.5555555555555p-1;
template <class V>
constexpr double kTwoThirdsLow = kIsFloat<V> ? -0x1.555556p-26 : 0x1.5555555555555p-55;

// log(m) = 2 s + 2/3 s^3 + s^5 P(s^2), likewise, to more bits than an element has.
template <class V>
SERRATE_LANEWISE V long_log_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-36.8.
    return polynomial(x, 0x1.999ap-2, 0x1.24527ep-2, 0x1.dfa1bcp-3);
  } else {
    // Error 2^-66.3.
    return polynomial(x, 0x1.9999999999b31p-2, 0x1.2492492457b5ap-2, 0x1.c71c722d96c6ep-3, 0x1.745ce9d1b64cbp-3,
                      0x1.3b1eef6636d97p-3, 0x1.0f7f9792467bbp-3, 0x1.0e45c6f3e3739p-3);
  }
}

template <class V>
constexpr double kHalfPi = kIsFloat<V> ? 0x1.921fb6p+0 : 0x1.921fb54442d18p+0;
template <class V>
constexpr double kHalfPiLow = kIsFloat<V> ? -0x1.777a5cp-25 : 0x1.1a62633145c07p-54;

template <class V>
constexpr double kTwoOverPi = kIsFloat<V> ? 0x1.45f306p-1 : 0x1.45f306dc9c883p-1;

// kHalfPiLow in two pieces. The first is short, so that its product with n up to the limit is exact.
template <class V>
constexpr double kHalfPiSecond = kIsFloat<V> ? -0x1.778p-25 : 0x1.1a62633p-54;
template <class V>
constexpr double kHalfPiThird = kIsFloat<V> ? 0x1.68c234p-39 : 0x1.45c06e0e68948p-86;
template <class V>
constexpr double kAngleLimit = kIsFloat<V> ? 0x1p+12 : 0x1p+23;

// 2/pi is the sum of two_over_pi_digit(i) 2^(-53 i).
constexpr int kTwoOverPiDigitCount = 22;
SERRATE_HIDDEN SERRATE_LANEWISE double two_over_pi_digit(int i) {
  static constexpr double kDigits[kTwoOverPiDigitCount] = {
      0x1.45f306dc9c882p-1, 0x1.4a7f09d5f47d4p-1, 0x1.a6ee06db14accp-1, 0x1.3c439041fe516p-1, 0x1.d5ef5de2b0db8p-3,
      0x1.2371d2126e97p-2, 0x1.924bba82746p-8, 0x1.21cfe1deb1cb1p-1, 0x1.4d39f74411af8p-3, 0x1.4baed1213a671p-1,
      0x1.8135a2fbf209cp-1, 0x1.91d639835339fp-1, 0x1.272117e2ef7e4p-2, 0x1.41d8ffc4bffeep-2, 0x1.02cc07f79788cp-1,
      0x1.6b414da3eda6cp-2, 0x1.fb3c9f2c26dd2p-2, 0x1.d18fd9a797fa8p-1, 0x1.6ba93dd63f5f2p-1, 0x1.f17b3d0739f78p-1,
      0x1.4a525d4d7f6bfp-1, 0x1.88fc6ae842bp-2};
  return kDigits[i];
}

// sin(t) = t + t^3 P(t^2) for |t| <= pi/4.
template <class V>
SERRATE_LANEWISE V sin_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-27.9.
    return polynomial(x, -0x1.555546p-3, 0x1.110778p-7, -0x1.9953f4p-13);
  } else {
    // Error 2^-57.9.
    return polynomial(x, -0x1.5555555555548p-3, 0x1.111111110f75ap-7, -0x1.a01a019bf19p-13, 0x1.71de355e69d88p-19,
                      -0x1.ae5e53e86bc9cp-26, 0x1.5d8e09a6f11eap-33);
  }
}

// cos(t) = 1 + t^2 P(t^2) for |t| <= pi/4.
template <class V>
SERRATE_LANEWISE V cos_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-33.0.
    return polynomial(x, -0x1p-1, 0x1.55554ap-5, -0x1.6c0c2ap-10, 0x1.99e90cp-16);
  } else {
    // Error 2^-63.8.
    return polynomial(x, -0x1p-1, 0x1.555555555554ap-5, -0x1.6c16c16c14e48p-10, 0x1.a01a019c68457p-16,
                      -0x1.27e4f7d8aa373p-22, 0x1.1ee9cc82d67f9p-29, -0x1.8f9f41a40f5p-37);
  }
}

// t cot(t) = 1 + t^2 P(t^2) for |t| <= pi/4.
template <class V>
SERRATE_LANEWISE V cot_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-27.3.
    return polynomial(x, -0x1.555542p-2, -0x1.6c28bap-6, -0x1.12c86p-9, -0x1.041354p-12);
  } else {
    // Error 2^-57.2.
    return polynomial(x, -0x1.555555555556bp-2, -0x1.6c16c16c1169dp-6, -0x1.1566abc3b6731p-9, -0x1.bbd776c1c56f5p-13,
                      -0x1.66a96964fd394p-16, -0x1.2272cb8665215p-19, -0x1.d8c27903dac6bp-23, -0x1.6945738fac47cp-26,
                      -0x1.aa5d2ea8963c7p-29);
  }
}

template <class V>
constexpr double kHalfPiFactor = kIsFloat<V> ? 0x1.0003fp+0 : 0x1.0000000000012p+0;
template <class V>
constexpr double kHalfPiCofactor = kIsFloat<V> ? 0x1.921986p+0 : 0x1.921fb54442cfcp+0;

// asin(t) = t + t^3 P(t^2) for |t| <= 1/2.
template <class V>
SERRATE_LANEWISE V asin_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-27.6.
    return polynomial(x, 0x1.5555c8p-3, 0x1.330206p-4, 0x1.747b72p-5, 0x1.8c415ap-6, 0x1.5959aap-5);
  } else {
    // Error 2^-55.9.
    return polynomial(x, 0x1.555555555539p-3, 0x1.333333336e7f7p-4, 0x1.6db6db427babdp-5, 0x1.f1c72c387975ep-6,
                      0x1.6e89f44d35f98p-6, 0x1.1c6be0d843077p-6, 0x1.c6fdd1f573ef1p-7, 0x1.8ec2906de6148p-7,
                      0x1.abd308afdc2dcp-8, 0x1.3ff22740fdbdbp-6, -0x1.09cf3ce9785dap-6, 0x1.056c1713f7aa3p-5);
  }
}

constexpr double kAtanTailLimit = 0x1.18p-1;

// atan(t) = t + t^3 P(t^2) for |t| <= kAtanTailLimit.
template <class V>
SERRATE_LANEWISE V atan_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-30.2.
    return polynomial(x, -0x1.55554ap-2, 0x1.9993cp-3, -0x1.240f98p-3, 0x1.bc67e8p-4, -0x1.3967ep-4, 0x1.18756p-5);
  } else {
    // Error 2^-58.8.
    return polynomial(x, -0x1.5555555555538p-2, 0x1.9999999995c1p-3, -0x1.24924923290eap-3, 0x1.c71c714160124p-4,
                      -0x1.745d08a10e74p-4, 0x1.3b12a86098817p-4, -0x1.110459eae8e07p-4, 0x1.e106cf7005b28p-5,
                      -0x1.a9e76fb67b5c8p-5, 0x1.6efaa536c0c31p-5, -0x1.1b8f8f38e9354p-5, 0x1.4d092368c7fabp-6,
                      -0x1.a40108e011889p-8);
  }
}

constexpr double kErfBorder = 0x1.bp-1;
template <class V>
constexpr double kErfSaturation = kIsFloat<V> ? 0x1p+2 : 0x1.8p+2;

// erf(t) = t + t P(t^2) for |t| <= kErfBorder.
template <class V>
SERRATE_LANEWISE V erf_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-27.2.
    return polynomial(x, 0x1.06eba8p-3, -0x1.812726p-2, 0x1.ce259p-4, -0x1.b73a46p-6, 0x1.4b9d94p-8, -0x1.4db7e6p-11);
  } else {
    // Error 2^-56.3.
    return polynomial(x, 0x1.06eba8214db69p-3, -0x1.812746b037a01p-2, 0x1.ce2f21a043a17p-4, -0x1.b82ce312c1244p-6,
                      0x1.565bcd16194a5p-8, -0x1.c02db54023fb1p-11, 0x1.f9a347071a502p-14, -0x1.f4d44a6fa4d24p-17,
                      0x1.b9f605e6892f8p-20, -0x1.5f74db61cc884p-23, 0x1.f42c2e8ba349ap-27, -0x1.0b8f779896c2fp-30);
  }
}

// erfc(kErfBorder + x) = 2^P(x) / 4 up to kErfSaturation.
template <class V>
SERRATE_LANEWISE V erfc_exponent(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-28.6.
    return polynomial(x, -0x1.a5df38p-4, -0x1.b74328p+1, -0x1.2f9f6cp+0, -0x1.1d3ed6p-4, 0x1.10aa64p-6, -0x1.89e602p-9,
                      0x1.32b9aap-12);
  } else {
    // Error 2^-57.7.
    return polynomial(x, -0x1.a5df357c7b903p-4, -0x1.b743326df9215p+1, -0x1.2f9e3a6159fa2p+0, -0x1.1d9c431d287c7p-4,
                      0x1.13a3317a24b6bp-6, -0x1.9c4ca826a7e3dp-9, 0x1.1a735a2861ffbp-12, 0x1.a4e946494d596p-14,
                      -0x1.036ce42a79171p-14, 0x1.3535637a5e4aep-16, -0x1.7b211a23b2cb5p-19, -0x1.7f891831aaddep-22,
                      0x1.bbdcf0fcfcbcep-22, -0x1.566f853ae0e59p-23, 0x1.5a5d7f5fcc2acp-25, -0x1.ebf643265fdcfp-28,
                      0x1.dc3999817565p-31, -0x1.1b154a2fa038ep-34, 0x1.37db3a44a144cp-39);
  }
}

// 2^x = 1 + x P(x) for |x| <= 1/2.
template <class V>
SERRATE_LANEWISE V exp2_tail(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-27.9.
    return polynomial(x, 0x1.62e43p-1, 0x1.ebfbd6p-3, 0x1.c6af76p-5, 0x1.3b3208p-7, 0x1.5f0b86p-10, 0x1.3eb4ccp-13);
  } else {
    // Error 2^-57.4.
    return polynomial(x, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a4p-3, 0x1.c6b08d704a127p-5, 0x1.3b2ab6fba01b2p-7,
                      0x1.5d87fe78a0006p-10, 0x1.4309130ebe965p-13, 0x1.ffcbfc5e7012ep-17, 0x1.62bfc7d7e7f22p-20,
                      0x1.b5253538d596cp-24, 0x1.e61af3ac2ea97p-28, 0x1.e955b0404442bp-32);
  }
}

// P(x) is just under 1/sqrt(x) for 3/4 <= x <= 27/32.
template <class V>
SERRATE_LANEWISE V rsqrt_of_seed_ratio(V x) {
  if constexpr (kIsFloat<V>) {
    // Error 2^-15.9.
    return polynomial(x, 0x1.0d18a8p+1, -0x1.c2c9d2p+0, 0x1.5386dap-1);
  } else {
    // Error 2^-21.2.
    return polynomial(x, 0x1.39f2a977846a3p+1, -0x1.8a850d192277p+1, 0x1.294a34c9f3983p+1, -0x1.6362ce552d5b2p-1);
  }
}
