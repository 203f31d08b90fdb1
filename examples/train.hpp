#pragma once

// One step of stochastic gradient descent for a small sequence model, in library calls alone.
//
// The model rates a candidate item for a user. It projects the candidate's embedding to a query, attends with that over
// the embeddings of the user's history, and takes the dot product of the result and the candidate's embedding.

#include <cstdint>
#include <string>
#include <utility>

#include <serrate/serrate.hpp>

namespace train {

using Exec = Kokkos::DefaultExecutionSpace;
using Ids = Kokkos::View<std::int64_t*>;
using Numbers = Kokkos::View<float*>;
using Matrix = Kokkos::View<float**, Kokkos::LayoutRight>;

struct Model {
  Matrix history_table, candidate_table;  // a row for each item
  Matrix projection;
};

// All but `ids` have an entry for each user.
struct Batch {
  serrate::Offsets histories;
  Ids ids, candidates;
  Numbers ratings;
};

class Trainer {
 public:
  Trainer(const Exec& exec, Model model, Batch batch)
      : exec_(exec), model_(std::move(model)), batch_(std::move(batch)) {}

  // Returns the mean squared error before the step.
  float step(float learning_rate) {
    const float loss = forward();
    // The gradient of the loss, scaled so that every gradient below is the change to make.
    serrate::mul(exec_, error_, -2 * learning_rate / static_cast<float>(users_), error_);
    backward();
    update();
    return loss;
  }

 private:
  // The forward pass has checked the ids.
  static constexpr serrate::Bounds kAlreadyChecked = serrate::Bounds::trusted;

  float forward() {
    const auto& [histories, ids, candidates, ratings] = batch_;
    serrate::take(exec_, model_.candidate_table, candidates, candidate_);
    serrate::jagged_dense_bmm(exec_, candidate_, one_each_, model_.projection, query_);
    // These three are jagged_attention, but the backward pass needs the weights.
    serrate::embedding_dot(exec_, model_.history_table, ids, histories, query_, weights_);
    serrate::jagged_softmax(exec_, weights_, histories, weights_);
    serrate::embedding_bag(exec_, model_.history_table, ids, histories, weights_, interest_,
                           {.bounds = kAlreadyChecked});
    serrate::jagged_dot(exec_, interest_, one_each_, candidate_, error_);
    serrate::sub(exec_, error_, ratings, error_);
    serrate::mul(exec_, error_, error_, squares_);
    float loss = 0;
    serrate::mean(exec_, squares_, loss);
    return loss;
  }

  // A name that starts with d_ is the gradient of the rest.
  void backward() {
    const auto& [histories, ids, candidates, ratings] = batch_;
    const Kokkos::View<const float**, Kokkos::LayoutLeft> transposed(model_.projection.data(), width_, width_);
    serrate::jagged_dot_backward(exec_, interest_, one_each_, candidate_, error_, d_interest_, d_candidate_);
    serrate::embedding_dot(exec_, model_.history_table, ids, histories, d_interest_, d_scores_, kAlreadyChecked);
    serrate::jagged_softmax_backward(exec_, weights_, d_scores_, histories, d_scores_);
    serrate::embedding_bag(exec_, model_.history_table, ids, histories, d_scores_, d_query_,
                           {.bounds = kAlreadyChecked});
    serrate::jagged_jagged_bmm(exec_, candidate_, d_query_, one_each_, d_projection_);
    serrate::jagged_dense_bmm(exec_, d_query_, one_each_, transposed, through_query_);
    serrate::add(exec_, d_candidate_, through_query_, d_candidate_);
  }

  void update() {
    update_histories(weights_, d_interest_);  // through the pooling
    update_histories(d_scores_, query_);      // and through the scores
    serrate::index_add(exec_, d_candidate_, batch_.candidates, model_.candidate_table, {.bounds = kAlreadyChecked});
    serrate::add(exec_, model_.projection, d_projection_, model_.projection);
  }

  // Touches only the rows that the batch has used.
  void update_histories(const Numbers& per_id, const Matrix& per_user) {
    const std::int64_t count =
        serrate::embedding_bag_backward(exec_, model_.history_table, batch_.ids, batch_.histories, per_id, per_user,
                                        used_ids_, d_rows_, {.bounds = kAlreadyChecked});
    const std::pair<std::int64_t, std::int64_t> used(0, count);
    serrate::index_add(exec_, Kokkos::subview(d_rows_, used, Kokkos::ALL), Kokkos::subview(used_ids_, used),
                       model_.history_table, {.bounds = kAlreadyChecked});
  }

  Matrix per_user(const std::string& label) const { return Matrix(label, users_, width_); }

  Exec exec_;
  Model model_;
  Batch batch_;
  std::int64_t users_ = batch_.histories.size();
  std::size_t width_ = model_.projection.extent(0), items_ = model_.history_table.extent(0);
  serrate::Offsets one_each_ = serrate::Offsets::uniform(exec_, users_, 1);  // makes a row per user into lists

  Matrix candidate_ = per_user("candidate"), d_candidate_ = per_user("d_candidate");
  Matrix query_ = per_user("query"), d_query_ = per_user("d_query"), through_query_ = per_user("through_query");
  Matrix interest_ = per_user("interest"), d_interest_ = per_user("d_interest");
  Numbers weights_{"weights", batch_.ids.size()}, d_scores_{"d_scores", batch_.ids.size()};
  Numbers error_{"error", batch_.ratings.size()}, squares_{"squares", batch_.ratings.size()};
  Matrix d_projection_{"d_projection", width_, width_}, d_rows_{"d_rows", items_, width_};
  Ids used_ids_{"used_ids", items_};
};

}  // namespace train
