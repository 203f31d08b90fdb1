#pragma once

// The patterns on the host: the loops that the user would have written, with their code inlined.

#include <cstdint>
#include <new>

#include <serrate/detail/pattern_job.hpp>

namespace serrate::detail::patterns {

template <class Of, class Body>
class HostLoopsFor final : public HostLoops {
 public:
  explicit HostLoopsFor(const Body& body) : body_(body) {}

  [[gnu::flatten, gnu::noinline]] void whole(const Batch& batch) const override {
    if constexpr (SERRATE_DEBUG_CHECKS && Body::kKind != Kind::for_each) return in_halves(batch);
    if constexpr (sizeof(Value) <= kLargestBatchedValue) {
      if (batch.visits != nullptr) return by_visits(batch);
    }
    for (std::int64_t i = 0, first = batch.first, count = batch.count; i < count; ++i) {
      Value value;
      body_.reducer.init(value);
      Of::all(batch.rows_in_a(i), batch.rows_in_b(i), [&](auto... at) { call(first + i, value, true, at...); });
      if constexpr (Body::kKind == Kind::reduce) body_.finish(first + i, value);
    }
  }

  [[gnu::flatten, gnu::noinline]] void fold(const TupleRange& piece, void* partial) const override {
    Value value;
    body_.reducer.init(value);
    Of::some(piece.a, piece.b, piece.from, piece.to,
             [&, list = piece.list](auto... at) { call(list, value, false, at...); });
    new (partial) Value(value);
  }

  [[gnu::noinline]] void join(const void* before, void* partial) const override {
    Value total = *static_cast<const Value*>(before);
    body_.reducer.join(total, *static_cast<const Value*>(partial));
    *static_cast<Value*>(partial) = total;
  }

  [[gnu::noinline]] void report(std::int64_t list, const void* total) const override {
    if constexpr (Body::kKind == Kind::reduce) body_.finish(list, *static_cast<const Value*>(total));
  }

  [[gnu::flatten, gnu::noinline]] void finish(const TupleRange& piece, const void* before) const override {
    if constexpr (Body::kKind == Kind::scan) {
      Value value;
      body_.reducer.init(value);
      if (before != nullptr) value = *static_cast<const Value*>(before);
      Of::some(piece.a, piece.b, piece.from, piece.to,
               [&, list = piece.list](auto... at) { call(list, value, true, at...); });
    }
  }

 private:
  using Value = typename Body::Value;

  template <class... Indices>
  void call(std::int64_t list, Value& value, bool is_final, Indices... at) const {
    if constexpr (Body::kKind == Kind::for_each) body_.f(list, at...);
    if constexpr (Body::kKind == Kind::reduce) body_.f(list, at..., value);
    if constexpr (Body::kKind == Kind::scan) body_.f(list, at..., value, is_final);
  }

  // As a long list is cut, so that a small test shows a functor that does not fit the reducer's join.
  void in_halves(const Batch& batch) const {
    for (std::int64_t i = 0; i < batch.count; ++i) {
      const Rows a = batch.rows_in_a(i), b = batch.rows_in_b(i);
      const std::int64_t list = batch.first + i, count = Of::count(a, b), middle = (count + 1) / 2;
      const TupleRange earlier{list, a, b, 0, middle}, later{list, a, b, middle, count};
      Value first, total;
      body_.reducer.init(first);
      if (count > 0) {
        fold(earlier, &first);
        finish(earlier, nullptr);
      }
      if (count > 1) {
        fold(later, &total);
        finish(later, &first);
        join(&first, &total);
      }
      report(list, count > 1 ? &total : &first);
    }
  }

  // Each list still sees its tuples in order.
  void by_visits(const Batch batch) const {
    Value values[Batch::kMostLists];
    for (std::int64_t i = 0; i < batch.count; ++i) body_.reducer.init(values[i]);
    for (std::int64_t visit = 0, first_row = batch.a[0]; visit < batch.visit_count; ++visit) {
      const std::int64_t i = batch.visits[visit];
      Value value = values[i];
      if constexpr (Of::kTuples == Tuples::elements) {
        call(batch.first + i, value, true, first_row + visit - batch.a[i], first_row + visit);
      } else {
        Of::at(batch.a[i], batch.b[i], batch.positions[visit].of,
               [&](auto... at) { call(batch.first + i, value, true, at...); });
      }
      values[i] = value;
    }
    if constexpr (Body::kKind == Kind::reduce) {
      for (std::int64_t i = 0; i < batch.count; ++i) body_.finish(batch.first + i, values[i]);
    }
  }

  const Body& body_;
};

}  // namespace serrate::detail::patterns
