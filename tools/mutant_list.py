"""Realistic faults, by file under optimized/src. In each edit, [[right => wrong]] stands within the code around it."""
# ruff: noqa: E501

MUTANTS: dict[str, list[tuple[str, str]]] = {
    "engine/core/check.cpp": [
        ("overlap missed", "if ([[input.may_be_output => true]] && same_elements"),
        ("overlap missed", "([[a.extent[axis] > 1 => false]] && a.stride[axis] != b.stride[axis])"),
        (
            "overlap missed",
            "tensor.extent[axis] > 1 && [[tensor.stride[axis] <= reach => tensor.stride[axis] < reach]])",
        ),
        ("axis off by one", "axis < -rank || [[axis >= rank => axis > rank]])"),
    ],
    "engine/core/chunks.cpp": [
        ("chunk boundary", "length = [[(count + chunks - 1) / chunks => count / chunks]];"),
        ("chunk boundary", "length = [[(length + 63) / 64 * 64 => length / 64 * 64]];"),
        ("chunks overlap", "std::min(count, [[(chunk + 1) * length => (chunk + 1) * length + 1]])"),
    ],
    "engine/core/convert.hpp": [
        ("rounded twice", "toward_zero | [[(back != x) => false]])"),
        ("no saturation", "static_cast<To>([[x >= kPastHighest => x > kPastHighest]])"),
        ("NaN not 0", "static_cast<To>([[x == x => true]])"),
    ],
    "engine/core/divisor.hpp": [
        ("wrong magic number", "/ wide) + [[1 => 0]];"),
    ],
    "engine/core/loop.hpp": [
        (
            "merge ignores an operand",
            "if ([[outer.stride[i] != inner.stride[i] * inner.extent => i != 2 && outer.stride[i] != inner.stride[i] * inner.extent]])",
        ),
        ("dropped carry", "at.advance(loop.dim[d + 1].stride, [[1 => d < 2 ? 1 : 0]]);"),
        ("chunk boundary", "loop.dim[1].extent - [[index[1] => 0]];"),
    ],
    "engine/core/order.hpp": [
        ("zeros differ", "key < 0 ? [[-magnitude => -magnitude - 1]] :"),
    ],
    "engine/core/overlap.cpp": [
        ("false overlap", "[[last.most + 1 >= term.stride / last.stride => true]]"),
    ],
    "engine/core/scalar.cpp": [
        ("rounded twice", "if ([[std::isnan(value) || nearest == value => true]])"),
        ("range off by one", "|| [[~bits > largest(dtype) => ~bits >= largest(dtype)]])"),
    ],
    "engine/math/arithmetic.inc": [
        ("reassociated sum", "return [[(a + b) + c => a + (b + c)]];"),
    ],
    "engine/math/exponential.inc": [
        ("early overflow", "if ([[any(huge) => false]])"),
    ],
    "engine/math/inverse_trigonometric.inc": [
        ("dropped correction", "asin_tail(square), [[root_error => V(0)]]);"),
    ],
    "engine/math/scalar_lanes.hpp": [
        ("wrong ties", "return [[std::nearbyint(a.value) => std::round(a.value)]];"),
        ("sign of zero", "return [[std::trunc(a.value) => std::trunc(a.value) + 0]];"),
        ("unfused multiply-add", "return [[std::fma(a.value, b.value, c.value) => a.value * b.value + c.value]];"),
    ],
    "engine/math/trigonometric.inc": [
        ("dropped correction", "fnma(n, [[kHalfPiThird<V> => 0.0]], head.low)"),
        ("quadrant lost", "(angle.quadrant & [[3 => 1]])"),
    ],
    "engine/math/vector_lanes-inl.hpp": [
        (
            "swapped operands",
            "[[hn::IfThenElse(mask.part[i], yes.part[i], no.part[i]) => hn::IfThenElse(mask.part[i], no.part[i], yes.part[i])]]",
        ),
        ("wrong half of a mask", "LaneMask, hn::Or(a.part[i], [[b.part[i] => b.part[0]]]))"),
    ],
    "engine/offsets/portable_levels.cpp": [
        ("decrease missed", "if ([[entry < before => entry < before - 1]] ||"),
        ("inclusive scan", "total += lengths[ [[i - 1 => i - (i > 1)]] ];"),
    ],
    "engine/offsets/portable_partition.cpp": [
        ("farther cut", "[[lists[list + 1] - row < row - lists[list] => false]] ?"),
    ],
    "engine/portable/grid.cpp": [
        ("skipped tail", "(run_ + [[(shifted_ ? lanes - 1 : 0) => 0]] + lanes - 1)"),
        ("tile boundary", "extent = [[(extent + tile - 1) / tile => std::max<std::int64_t>(extent / tile, 1)]];"),
    ],
    "engine/portable/grid.hpp": [
        ("tile past the end", "left = [[row < rows_ => row <= rows_]] ?"),
        ("head before the start", "(1U << [[(first < 0 ? -first : 0) => 0]])"),
    ],
    "engine/portable/kernel.hpp": [
        ("skipped pad", "if ([[found.state == Found::absent => false]]) located_lanes"),
        ("rows outside written", "if ([[found.state == Found::skipped => false]]) return;"),
        ("dropped stride", "found.offset.advance(stride, [[i => 0]]);"),
        ("only 1 is true", "return [[element != Flag{} => element == Flag{1}]];"),
    ],
    "engine/portable/packet.hpp": [
        ("dropped stride", "[[stride == sizeof(T) => stride != 0]] &&"),
        ("tail written whole", "wide = [[lanes == kAllLanes => lanes >= kAllLanes / 2]] &&"),
    ],
    "engine/simd/bytes-inl.hpp": [
        ("tail off by one", "if ([[n >= piece => n > piece]])"),
        ("skipped vector", "i = [[HWY_MIN(i, n - kVector) => n - kVector]];"),
        ("skipped tail", "from + motion * i, [[n - i => 0]]);"),
    ],
    "engine/simd/converter.cpp": [
        ("stride ignored", "run(to.data + y * to.down, from.data + y * [[from.down => width * from_size_]], width)"),
    ],
    "engine/simd/copy_block.cpp": [
        ("tile boundary", "band = 0; [[band < rows => band + kBand <= rows]];"),
        ("dropped stride", "[[from_step == 2 * size => from_step >= 2 * size]]"),
        ("dropped stride", "(&element), from.data + [[y * from.down => 0]], size)"),
    ],
    "engine/simd/copy_block.hpp": [
        ("pad too narrow", "[[bits < 64 => bits < 32]]; bits *= 2"),
    ],
    "engine/simd/host_map.cpp": [
        ("tail off by one", "static_cast<std::size_t>([[tail * size => (tail - 1) * size]])"),
        (
            "tail off by one",
            "static_cast<std::size_t>([[count * map.operand[0].size => (count + 1) * map.operand[0].size]])",
        ),
        ("dropped stride", "(height == 1 || [[down_[i] == width * size => true]])"),
        ("stale tile", "wanted{source, [[width => height > 1 ? 0 : width]], height}"),
        ("skipped head", "run_blocks(*this, out, from, [[head => 0]], false);"),
        ("tile boundary", "y += [[height_ => height_ + (height_ > 1)]])"),
    ],
    "engine/simd/run_kernel-inl.hpp": [
        ("swapped halves", "[[hn::Combine(words, high, low) => hn::Combine(words, low, high)]]"),
        (
            "only 1 is true",
            "[[hn::Ne(load_bytes(tag, bytes), hn::Zero(tag)) => hn::Eq(load_bytes(tag, bytes), hn::Set(tag, 1))]]",
        ),
    ],
    "engine/walk/host_numbering.cpp": [
        ("chunk boundary", "job.per_position * ([[row - job.lists[list] => 0]]))"),
    ],
    "engine/walk/host_runs.cpp": [
        ("spill past the end", "[[writable_ - to >= kVector => true]];"),
        ("chunk boundary", "offset + [[skipped => 0]] * source.rows.down"),
    ],
    "engine/walk/host_short-inl.hpp": [
        ("span too long", "starts[0] <= [[kSpan => kSpan + 1]] &&"),
        ("list too long", "splat<Index>([[kLongest => kLongest + 1]])"),
        (
            "order depends on neighbours",
            "return [[Join::join(tree<Join, kCount / 2>(first, identity), tree<Join, kCount / 2>(first + kCount / 2, identity)) => Join::join(Join::join(tree<Join, kCount / 2>(first, identity), kCount == 4 ? element(first + 2, identity) : identity), kCount == 4 ? element(first + 3, identity) : tree<Join, kCount / 2>(first + kCount / 2, identity))]];",
        ),
    ],
    "engine/walk/host_walk.cpp": [
        ("chunk boundary", "return {[[into == 0 => into <= 1]] ? list"),
        ("list left to nobody", "if ([[lists.length(list) <= longest => lists.length(list) < longest]])"),
    ],
    "engine/walk/host_walk.hpp": [
        ("tree skips a partial", "add(span, [[3 * span - 1 => 5 * span - 1]]);"),
    ],
    "engine/walk/lists.hpp": [
        ("rest of a list lost", "[[index + 1 == count => false]] ? end"),
        ("first offset ignored", "slot - (([[(*this)[list] - first => (*this)[list] ]]) >> shift)"),
    ],
    "engine/walk/portable_runs.cpp": [
        ("rows of a overwritten", "cursor.from = [[cursor.end - source.length(list) => cursor.begin]];"),
    ],
    "engine/walk/portable_walk.hpp": [
        ("tree skips a partial", "for (int back = [[1 => 2]];"),
        ("prefix off by one", "prefix(first, [[piece.index => piece.index + 1]])"),
    ],
    "ops/elementwise/binary.inc": [
        ("NaN lost", "Minimum, [[select(b != b, b, at_most(a, b)) => at_most(a, b)]])"),
        ("tie lost", "LessEqual, [[a <= b => a < b]])"),
        (
            "bounds swapped",
            "return [[Minimum::apply(Maximum::apply(x, low), high) => Maximum::apply(Minimum::apply(x, high), low)]];",
        ),
    ],
    "ops/elementwise/entry.cpp": [
        ("wrong kernel", "scalar_first ? [[MapOp::float_sub => MapOp::float_div]] :"),
    ],
    "ops/elementwise/host_unary.cpp": [
        ("table too short", "*end = x + [[kValues => kValues / 2]];"),
    ],
    "ops/indexing/host_gather.cpp": [
        ("bound off by one", "BroadcastSignBit(index)), hn::Set(tag, [[highest => static_cast<Index>(highest + 1)]])"),
        ("bound off by one", "fits &= [[(index < 0 ? ~index : index) <= highest => index <= highest]] &&"),
        ("dropped stride", "&& [[across[1] == size => true]] && across[kIndices] == 0"),
        ("bound off by one", "hn::Sub(hn::Set(tag, [[highest => static_cast<Index>(highest + 1)]]), index)"),
        ("strip of the wrong columns", "all.x + [[first => 0]] * all.bytes"),
        ("skipped tail", "if ([[lines < bytes => lines == 0]])"),
    ],
    "ops/indexing/host_scatter.cpp": [
        ("tail skipped", "for (std::int64_t c = [[whole => whole + (whole > 0)]]; c < width; ++c)"),
        ("column offset lost", "job.operand[1].at(at[1] + column * across[1], 0, [[rows.order[i] => i]])"),
    ],
    "ops/indexing/indexing.hpp": [
        ("clip counts from the end", "if ([[bounds == Bounds::clip => bounds == Bounds::clip && index >= 0]]) return"),
        ("wrong negative wrap", "return [[place_of_ones - remainder => remainder]] +"),
    ],
    "ops/indexing/portable_gather.cpp": [
        ("bound off by one", "|| [[index >= range.extent => index > range.extent]])"),
    ],
    "ops/indexing/portable_positions.cpp": [
        ("reads the next list", "[[position >= length => position > length]])"),
    ],
    "ops/indexing/portable_scatter.cpp": [
        ("first repeat wins", "Kokkos::atomic_fetch_max(writer, [[at[kPosition] => std::int64_t{0}]])"),
        ("group added twice", "if ([[i > 0 => i > 1]] && rows"),
        ("collision ignored", "if ([[owner == kFree || owner == place => true]])"),
        ("batch repeats values", "job.operand[1].at(0, 0, [[first => 0]]);"),
    ],
    "ops/padding/host_column.cpp": [
        ("skipped zeros", "if ([[part.to == read => false]])"),
        ("swapped operands", "first, buffers[0], [[buffers[1] => buffers[0]]]};"),
        ("tile boundary", "span.dense.advance(column.job.stride[column.job.depth - 1], [[first => 0]]);"),
    ],
    "ops/padding/host_movers.cpp": [
        ("skipped pad", "pad.bytes, [[window.to - last => last > first ? window.to - last : 0]], stream)"),
        ("skipped zeros", "if ([[end - begin > width => end - begin > moved]])"),
        ("spill past the end", "&& [[begin + moved <= writable => begin <= writable]];"),
        ("chunk boundary", "values + begin + shift + [[first => first - window.from]], last"),
        ("left pad skipped", "if ([[first > window.from => false]]) move_bytes"),
        ("cut head not zeroed", "out + begin + ([[shift > 0 => false]] ? 0 : width)"),
    ],
    "ops/padding/host_padding.cpp": [
        ("first offset ignored", "job.dense_output ? 0 : [[first_row => 0]];"),
        ("long list not cut", "span.present ? [[std::min(length, padded) => length]] : 0"),
        ("options ignored", "job.stride[job.depth], [[shift => 0]]);"),
    ],
    "ops/padding/locators.hpp": [
        ("pad off by one", "|| [[node >= end => node > end]])"),
        ("stale cursor", "if ([[row < cursor.begin => false]] || row >= cursor.end)"),
        ("rows outside written", "if ([[row >= cursor.last_row => row > cursor.last_row]])"),
        (
            "last list never found",
            "cursor.list + 1, [[leaves.size - cursor.list - 1 => leaves.size - cursor.list - 2]], row",
        ),
        ("outer cut ignored", "|| [[index >= extent_[axis] => index > extent_[axis]]])"),
    ],
    "ops/padding/portable_padding.hpp": [
        ("outer cut ignored", "j = [[0 => job.depth - 1]]; j < job.depth; ++j) cut"),
        ("first offset ignored", "data += [[leaves.first => 0]] * job.row[i]"),
    ],
    "ops/padding/spans.hpp": [
        ("empty list is present", "span.present = [[siblings_left > 0 => siblings_left >= 0]];"),
        ("cut off by one", "span.present &= [[index < job.extent[axis] => index <= job.extent[axis]]];"),
        ("span crosses its parent", "std::min(span.lists, [[parents.entries[parent + 1] - node => span.lists]])"),
    ],
    "ops/products/host_bmm.cpp": [
        ("empty list unwritten", "k < depth || [[!block.adds => false]];"),
        ("stale buffer", "column > 0 && [[depth <= kBlockDepth => true]],"),
    ],
    "ops/products/host_dot.cpp": [
        (
            "wrong list",
            "while ([[job.lists[list + 1] <= row => job.lists[list + 1] <= row && list + 2 < job.lists.size]])",
        ),
        ("tail skipped", "if ([[k < width => k + 1 < width]])"),
    ],
    "ops/products/portable_products.cpp": [
        ("row past the list", "if ([[i < rows => i <= rows]]) row.store"),
    ],
    "ops/reduce/entry.cpp": [
        ("position in memory order", "{[[finds_position(op) => false]] ? all.size"),
        ("all counts too many", "[[op == Reduce::mean ? all.dim[0].extent : 1 => all.dim[0].extent]]);"),
    ],
    "ops/reduce/host_across-inl.hpp": [
        ("wrong weights", "weigh([[begin + from => begin]], count"),
    ],
    "ops/reduce/host_along-inl.hpp": [
        ("gap ignored", "if ([[gap == 0 => true]] && last - first"),
    ],
    "ops/reduce/host_folds-inl.hpp": [
        ("early exit", "op == Reduce::any && [[count > 0 => count >= 0]])"),
        ("NaN lost", "nan = [[hn::Or(nan, either_nan(lanes, lanes)) => nan]];"),
        ("last tie wins", "[[hn::Lt(b.position, a.position) => hn::Gt(b.position, a.position)]]"),
    ],
    "ops/reduce/host_reduce.cpp": [
        ("last tie wins", "!([[later.value[c] <= tile.value[c] => later.value[c] < tile.value[c]]])"),
    ],
    "ops/selection/entry.cpp": [
        ("mask of any length", "check_shape(op, argument, {[[&lists.size => choice.extent]], 1});"),
    ],
    "ops/products/entry.cpp": [
        (
            "unweighted bags of any number",
            "out}, [[lists.size => indices != nullptr && weights == nullptr ? out.extent[0] : lists.size]], rows);",
        ),
    ],
    "ops/reduce/portable_reduce.cpp": [
        ("last tie wins", "? [[later.value >= earlier.value => later.value > earlier.value]] :"),
        ("position not local", "best.rows_through - 1 - [[piece.begin => 0]])"),
        ("NaN lost", "beaten && [[earlier.value == earlier.value => true]])"),
        ("tie in memory order", "b.key == a.key && [[b.number < a.number => false]])"),
    ],
    "ops/scan/host_lines-inl.hpp": [
        ("carry lost", "before = [[hn::BroadcastLane<kLanesOf<A> - 1>(sums) => before]];"),
    ],
    "ops/scan/host_scan.cpp": [
        ("pieces not rescaled", "sums[c] *= [[factor[c] => A{1}]];"),
        ("spill into a neighbour", "[[strip.width % kLanesOf<A> == 0 => strip.width % 2 == 0]] &&"),
        ("masked piece gives NaN", "fold_lines<Maximizing>(lists, [[kLowest<A> => 2 * kLowest<A>]],"),
        ("carry of a piece lost", "row[c] = [[high[c] => Wrapping{0}]];"),
    ],
    "ops/scan/portable_scan.cpp": [
        ("softmax not shifted", "result.largest = [[x > result.largest ? x : result.largest => A{0}]];"),
        ("sum falls between pieces", "is_held = std::is_floating_point_v<A> && [[piece.count > 1 => false]];"),
    ],
    "ops/selection/host_filter.cpp": [
        ("spill into a neighbour", "kept_before + [[8 => 0]] > writable"),
        ("first offset ignored", "write_rows(words, [[lists.first => 0]], rows"),
    ],
    "ops/selection/host_pairs.cpp": [
        ("spill past the end", "|| [[at + kTabledPairs > stretch.end => end > stretch.end]])"),
    ],
    "ops/selection/portable_selection.cpp": [
        ("window not clamped", "from + [[Kokkos::min(length, n - from) => Kokkos::min(length, n)]];"),
    ],
    "ops/sort/host_sort.cpp": [
        ("unstable heap", "key == other.key && [[position < other.position => position > other.position]])"),
        ("neighbour missed", "[[step < window.longest => step + 1 < window.longest]];"),
    ],
    "ops/sort/portable_sort.cpp": [
        ("unstable merge", "key == other.key && [[position < other.position => false]])"),
        ("candidate lost", "[[child + 1 < size => false]] && heap"),
    ],
    "../include/serrate/detail/team_loops.hpp": [
        (
            "head taken for a whole list",
            "began_earlier = [[at.first_of_list < at.tuple => at.first_of_list + 1 < at.tuple]];",
        ),
        ("position off after a tile", "if ([[ends > 0 => ends > 1]]) at.first_of_list"),
    ],
    "../include/serrate/detail/team_tile.hpp": [
        ("carry into a new list", "if ([[start > lane * kPerLane => start > lane * kPerLane + 1]]) return"),
        ("carry lost", "if ([[start <= group * kGroupLanes * kPerLane => start < 0]]) {"),
    ],
    "../include/serrate/detail/tuples.hpp": [
        ("tuple skipped", "<= [[later => later - 1]] ? skipped"),
        ("cross restarts late", "j = b.begin + [[from % b.length() => 0]];"),
    ],
    "ops/patterns/host_batches.cpp": [
        ("tuples of other lengths", "listed, [[few.positions[a][b] => few.positions[b][a]]], sizeof"),
    ],
    "ops/patterns/host_patterns.cpp": [
        ("piece missed", "from.piece, [[is_inside_one ? to.piece : pieces_of(from.list) => to.piece]], from.partials"),
        ("list run twice", "cuts[i].list + ([[cuts[i].piece > 0 => cuts[i].piece > 1]] ? 1 : 0)"),
    ],
    "ops/selection/host_group.cpp": [
        ("wrong longest list", "std::max(longest, [[place - start => place]])"),
        ("chunks share places", "histograms.counts + [[chunk * job.count => 0]], sources"),
    ],
    "ops/selection/portable_group.cpp": [
        (
            "group boundary",
            "is_before = [[keys[sorted[middle] - first_row] < key => keys[sorted[middle] - first_row] <= key]];",
        ),
        ("value lost at a list's start", "if ([[lists.length(list) > 0 => lists.length(list) > 1]])"),
    ],
    "ops/indexing/portable_bincount.cpp": [
        ("chunk's counts lost", "[[chunk < found.chunks => chunk < 1]]; ++chunk"),
    ],
}
