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

  [[gnu::flatten]] void whole(const Batch& batch) const override {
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

  [[gnu::flatten]] void fold(const TupleRange& piece, void* partial) const override {
    Value value;
    body_.reducer.init(value);
    Of::some(piece.a, piece.b, piece.from, piece.to,
             [&, list = piece.list](auto... at) { call(list, value, false, at...); });
    new (partial) Value(value);
  }

  void join(std::int64_t list, void* partials, std::int64_t count) const override {
    Value total;
    body_.reducer.init(total);
    for (Value* partial = static_cast<Value*>(partials); count > 0; --count, ++partial) {
      const Value own = *partial;
      *partial = total;
      body_.reducer.join(total, own);
    }
    if constexpr (Body::kKind == Kind::reduce) body_.finish(list, total);
  }

  [[gnu::flatten]] void finish(const TupleRange& piece, const void* before) const override {
    if constexpr (Body::kKind == Kind::scan) {
      Value value = *static_cast<const Value*>(before);
      Of::some(piece.a, piece.b, piece.from, piece.to,
               [&, list = piece.list](auto... at) { call(list, value, true, at...); });
    }
  }

  [[gnu::flatten]] void scan_in_turn(const TupleRange& piece, bool is_first, void* total) const override {
    if constexpr (Body::kKind == Kind::scan) {
      if (is_first) body_.reducer.init(*new (total) Value);
      Value own;
      Value value = *static_cast<const Value*>(total);
      body_.reducer.init(own);
      Of::some(piece.a, piece.b, piece.from, piece.to, [&, list = piece.list](auto... at) {
        call(list, own, false, at...);
        call(list, value, true, at...);
      });
      body_.reducer.join(*static_cast<Value*>(total), own);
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

  // Each list still sees its tuples in order, so the results are those of the plain loop.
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
