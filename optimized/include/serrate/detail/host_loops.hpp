#pragma once

// The patterns on the host: the loops that the user would have written, with their code inlined.

#include <cstdint>
#include <new>
#include <utility>

#include <serrate/detail/listed_tuples.hpp>
#include <serrate/detail/pattern_job.hpp>

namespace serrate::detail::patterns {

// Values of at most this size may be kept on the stack by the hundred.
inline constexpr std::size_t kLargestBatchedValue = 128;

// What becomes of the partial results of a long list.
template <class Body>
class JoiningLoops : public HostLoops {
 public:
  explicit JoiningLoops(const Body& body) : body_(body) {}

  [[gnu::noinline]] void join(const void* before, void* partial) const final {
    Value total = *static_cast<const Value*>(before);
    body_.reducer.join(total, *static_cast<const Value*>(partial));
    *static_cast<Value*>(partial) = total;
  }

  [[gnu::noinline]] void report([[maybe_unused]] std::int64_t list, [[maybe_unused]] const void* total) const final {
    if constexpr (Body::kKind == Kind::reduce) body_.finish(list, *static_cast<const Value*>(total));
  }

  void finish(const TupleRange& /*piece*/, const void* /*before*/) const override {}

 protected:
  using Value = typename Body::Value;

  ~JoiningLoops() = default;

  const Body& body_;
};

template <class Of, class Body>
class HostLoopsFor final : public JoiningLoops<Body> {
 public:
  using JoiningLoops<Body>::JoiningLoops;

  [[gnu::flatten, gnu::noinline]] void whole(const Batch& batch) const override {
    if constexpr (SERRATE_DEBUG_CHECKS && Body::kKind != Kind::for_each) return in_thirds(batch);
    if constexpr (sizeof(Value) <= kLargestBatchedValue) {
      if (batch.is_uneven) return by_visits(batch);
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
    each_tuple<Of>(piece.a, piece.b, piece.from, piece.to,
                   [&, list = piece.list](auto... at) { call(list, value, false, at...); });
    new (partial) Value(value);
  }

  [[gnu::flatten, gnu::noinline]] void finish(const TupleRange& piece, const void* before) const override {
    if constexpr (Body::kKind == Kind::scan) {
      Value value;
      body_.reducer.init(value);
      if (before != nullptr) value = *static_cast<const Value*>(before);
      each_tuple<Of>(piece.a, piece.b, piece.from, piece.to,
                     [&, list = piece.list](auto... at) { call(list, value, true, at...); });
    }
  }

 private:
  using Value = typename Body::Value;
  using JoiningLoops<Body>::body_;

  template <class... Indices>
  void call(std::int64_t list, Value& value, bool is_final, Indices... at) const {
    if constexpr (Body::kKind == Kind::for_each) body_.f(list, at...);
    if constexpr (Body::kKind == Kind::reduce) body_.f(list, at..., value);
    if constexpr (Body::kKind == Kind::scan) body_.f(list, at..., value, is_final);
  }

  // As a long list is cut, so that a small test shows a functor that does not fit the reducer's join. A scan uses a
  // join only from its third piece on.
  void in_thirds(const Batch& batch) const {
    for (std::int64_t i = 0; i < batch.count; ++i) {
      const Rows a = batch.rows_in_a(i), b = batch.rows_in_b(i);
      const std::int64_t list = batch.first + i, count = Of::count(a, b), pieces = count < 3 ? count : 3;
      Value total;
      body_.reducer.init(total);
      for (std::int64_t index = 0; index < pieces; ++index) {
        const TupleRange piece{list, a, b, index * count / pieces, (index + 1) * count / pieces};
        Value partial;
        fold(piece, &partial);
        finish(piece, &total);
        this->join(&total, &partial);
        total = partial;
      }
      this->report(list, &total);
    }
  }

  // Each list still sees its tuples in order.
  void by_visits(const Batch batch) const {
    Value values[Batch::kMostLists];
    for (std::int64_t i = 0; i < batch.count; ++i) body_.reducer.init(values[i]);
    for (std::int64_t list = 0; list < batch.count;)
      list = visit_listed(batch, list, values, std::make_integer_sequence<int, Of::kIndices>());
    if constexpr (Body::kKind == Kind::reduce) {
      for (std::int64_t i = 0; i < batch.count; ++i) body_.finish(batch.first + i, values[i]);
    }
  }

  // Returns the list after those that it took.
  template <int... kIndex>
  std::int64_t visit_listed(const Batch& batch, std::int64_t first_list, Value* values,
                            std::integer_sequence<int, kIndex...> /*indices*/) const {
    const auto visit = [&](std::int64_t i, auto... at) {
      Value value = values[i];
      call(batch.first + i, value, true, at...);
      values[i] = value;
    };
    if constexpr (Of::kTuples == Tuples::elements) {
      const ListedRows rows(batch, first_list);
      ListNumbers lists;
      number_lists_by<kListedAtOnce>(batch.a, first_list, rows.last_list, lists);
      for (std::int64_t i = 0, row = rows.first_row; i < rows.count; ++i, ++row)
        visit(lists[i], row - batch.a[lists[i]], row);
      return rows.last_list;
    } else {
      ListedTuples listed;
      const std::int64_t last_list = list_tuples(Of::kTuples, batch, first_list, listed);
      const std::int64_t first_row[] = {listed.first_row[kIndex]...};
      for (std::int64_t i = 0, count = listed.count; i < count; ++i)
        visit(listed.lists[i], (first_row[kIndex] + listed.rows[kIndex][i])...);
      return last_list;
    }
  }
};

}  // namespace serrate::detail::patterns
