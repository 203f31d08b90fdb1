// The formulas that dense and jagged ops share. Included inside the namespace of each set of lane operations.

struct Copy {
  template <class V>
  static SERRATE_LANEWISE V apply(V x) {
    return x;
  }
};

struct Add {
  template <class V>
  static SERRATE_LANEWISE V apply(V a, V b) {
    return a + b;
  }
  template <class V>
  static SERRATE_LANEWISE V apply(V a, V b, V c) {
    return (a + b) + c;
  }
};

struct Mul {
  template <class V>
  static SERRATE_LANEWISE V apply(V a, V b) {
    return a * b;
  }
};

struct Sub {
  template <class V>
  static SERRATE_LANEWISE V apply(V a, V b) {
    return a - b;
  }
};

struct Div {
  template <class V>
  static SERRATE_LANEWISE V apply(V a, V b) {
    return a / b;
  }
};
