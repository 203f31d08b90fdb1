"""Realistic faults, by file under optimized/src. In each edit, [[right => wrong]] stands within the code around it."""
# ruff: noqa: E501

MUTANTS: dict[str, list[tuple[str, str]]] = {
    "core/chunks.cpp": [
        ("chunk boundary", "length = [[(count + chunks - 1) / chunks => count / chunks]];"),
        ("chunk boundary", "length = [[(length + 63) / 64 * 64 => length / 64 * 64]];"),
        ("chunks overlap", "std::min(count, [[(chunk + 1) * length => (chunk + 1) * length + 1]])"),
    ],
    "core/loop.hpp": [
        (
            "merge ignores an operand",
            "if ([[outer.stride[i] != inner.stride[i] * inner.extent => i != 2 && outer.stride[i] != inner.stride[i] * inner.extent]])",
        ),
        ("dropped carry", "at.advance(loop.dim[d + 1].stride, [[1 => d < 2 ? 1 : 0]]);"),
        ("chunk boundary", "loop.dim[1].extent - [[index[1] => 0]];"),
    ],
    "core/check.cpp": [
        ("overlap missed", "if ([[input.may_be_output => true]] && same_elements"),
        ("overlap missed", "([[a.extent[axis] > 1 => false]] && a.stride[axis] != b.stride[axis])"),
        (
            "overlap missed",
            "tensor.extent[axis] > 1 && [[tensor.stride[axis] <= reach => tensor.stride[axis] < reach]])",
        ),
        ("axis off by one", "axis < -rank || [[axis >= rank => axis > rank]])"),
    ],
    "core/overlap.cpp": [
        ("false overlap", "[[last.most + 1 >= term.stride / last.stride => true]]"),
    ],
    "core/scalar.cpp": [
        ("rounded twice", "if ([[std::isnan(value) || nearest == value => true]])"),
        ("range off by one", "|| [[~bits > largest(dtype) => ~bits >= largest(dtype)]])"),
    ],
    "math/scalar_lanes.hpp": [
        ("wrong ties", "return [[std::nearbyint(a.value) => std::round(a.value)]];"),
        ("sign of zero", "return [[std::trunc(a.value) => std::trunc(a.value) + 0]];"),
        ("unfused multiply-add", "return [[std::fma(a.value, b.value, c.value) => a.value * b.value + c.value]];"),
    ],
    "math/vector_lanes-inl.hpp": [
        (
            "swapped operands",
            "[[hn::IfThenElse(mask.part[i], yes.part[i], no.part[i]) => hn::IfThenElse(mask.part[i], no.part[i], yes.part[i])]]",
        ),
        ("wrong half of a mask", "LaneMask, hn::Or(a.part[i], [[b.part[i] => b.part[0]]]))"),
    ],
    "math/inverse_trigonometric.inc": [
        ("dropped correction", "asin_tail(square), [[root_error => V(0)]]);"),
    ],
    "elementwise/arithmetic.inc": [
        ("reassociated sum", "return [[(a + b) + c => a + (b + c)]];"),
    ],
    "elementwise/host_kernel-inl.hpp": [
        ("swapped halves", "[[hn::Combine(words, high, low) => hn::Combine(words, low, high)]]"),
        (
            "only 1 is true",
            "[[hn::Ne(load_bytes(tag, bytes), hn::Zero(tag)) => hn::Eq(load_bytes(tag, bytes), hn::Set(tag, 1))]]",
        ),
    ],
    "elementwise/host_map.cpp": [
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
    "host/bytes-inl.hpp": [
        ("tail off by one", "if ([[n >= piece => n > piece]])"),
        ("skipped vector", "i = [[HWY_MIN(i, n - kVector) => n - kVector]];"),
        ("skipped tail", "from + motion * i, [[n - i => 0]]);"),
    ],
    "host/copy_block.hpp": [
        ("pad too narrow", "[[bits < 64 => bits < 32]]; bits *= 2"),
    ],
    "host/copy_block.cpp": [
        ("tile boundary", "band = 0; [[band < rows => band + kBand <= rows]];"),
        ("dropped stride", "[[from_step == 2 * size => from_step >= 2 * size]]"),
        ("dropped stride", "(&element), from.data + [[y * from.down => 0]], size)"),
    ],
    "portable/divisor.hpp": [
        ("wrong magic number", "/ wide) + [[1 => 0]];"),
    ],
    "portable/grid.cpp": [
        ("skipped tail", "(run_ + [[(shifted_ ? lanes - 1 : 0) => 0]] + lanes - 1)"),
        ("tile boundary", "extent = [[(extent + tile - 1) / tile => std::max<std::int64_t>(extent / tile, 1)]];"),
    ],
    "portable/grid.hpp": [
        ("tile past the end", "left = [[row < rows_ => row <= rows_]] ?"),
        ("head before the start", "(1U << [[(first < 0 ? -first : 0) => 0]])"),
    ],
    "portable/packet.hpp": [
        ("dropped stride", "[[stride == sizeof(T) => stride != 0]] &&"),
        ("tail written whole", "wide = [[lanes == kAllLanes => lanes >= kAllLanes / 2]] &&"),
    ],
    "portable/kernel.hpp": [
        ("skipped pad", "if ([[found.state == Found::absent => false]]) located_lanes"),
        ("rows outside written", "if ([[found.state == Found::skipped => false]]) return;"),
        ("dropped stride", "found.offset.advance(stride, [[i => 0]]);"),
        ("only 1 is true", "return [[element != Flag{} => element == Flag{1}]];"),
    ],
    "indexing/gather.hpp": [
        ("clip counts from the end", "if ([[bounds == Bounds::clip => bounds == Bounds::clip && index >= 0]]) return"),
        ("wrong negative wrap", "index < 0 ? [[extent - 1 - remainder => remainder]] :"),
    ],
    "indexing/host_gather.cpp": [
        ("bound off by one", "BroadcastSignBit(index)), hn::Set(tag, [[highest => static_cast<Index>(highest + 1)]])"),
        ("bound off by one", "fits &= [[(index < 0 ? ~index : index) <= highest => index <= highest]];"),
        ("dropped stride", "&& [[across[1] == size => true]] && across[kIndices] == 0"),
        ("bound off by one", "hn::Sub(hn::Set(tag, [[highest => static_cast<Index>(highest + 1)]]), index)"),
        ("strip of the wrong columns", "all.x + [[first => 0]] * all.bytes"),
        ("skipped tail", "if ([[lines < bytes => lines == 0]])"),
    ],
    "indexing/portable_gather.cpp": [
        ("bound off by one", "|| [[index >= extent => index > extent]])"),
    ],
    "jagged/offsets.cpp": [
        ("decrease missed", "if ([[entry < before => entry < before - 1]] ||"),
        ("inclusive scan", "total += lengths[ [[i - 1 => i - (i > 1)]] ];"),
    ],
    "jagged/spans.hpp": [
        ("empty list is present", "span.present = [[siblings_left > 0 => siblings_left >= 0]];"),
        ("cut off by one", "span.present &= [[index < job.extent[axis] => index <= job.extent[axis]]];"),
        ("span crosses its parent", "std::min(span.lists, [[parents.entries[parent + 1] - node => span.lists]])"),
    ],
    "jagged/movers.cpp": [
        (
            "skipped pad",
            "pad.bytes, [[window.to - window.from - kept => kept > 0 ? window.to - window.from - kept : 0]], stream)",
        ),
        ("skipped zeros", "if ([[end - begin > width => end - begin > moved]])"),
        ("spill past the end", "[[begin + moved <= writable => begin <= writable]];"),
        ("chunk boundary", "values + begin + [[window.from => 0]], kept"),
    ],
    "jagged/host_column.cpp": [
        ("skipped zeros", "if ([[part.to == read => false]])"),
        ("swapped operands", "first, buffers[0], [[buffers[1] => buffers[0]]]};"),
        ("tile boundary", "span.dense.advance(column.job.stride[column.job.depth - 1], [[first => 0]]);"),
    ],
    "jagged/host_jagged.cpp": [
        ("first offset ignored", "job.dense_output ? 0 : [[first_row => 0]];"),
        ("long list not cut", "span.present ? [[std::min(length, padded) => length]] : 0"),
    ],
    "jagged/locators.hpp": [
        ("pad off by one", "if ([[node >= end => node > end]])"),
        ("stale cursor", "if ([[row < cursor.begin => false]] || row >= cursor.end)"),
        ("rows outside written", "if ([[row >= cursor.last_row => row > cursor.last_row]])"),
        (
            "last list never found",
            "cursor.list + 1, [[leaves.size - cursor.list - 1 => leaves.size - cursor.list - 2]], row",
        ),
        ("outer cut ignored", "if ([[index >= extent_[axis] => index > extent_[axis]]])"),
    ],
    "jagged/portable_jagged.hpp": [
        ("outer cut ignored", "j = [[0 => job.depth - 1]]; j < job.depth; ++j) cut"),
        ("first offset ignored", "data += [[leaves.first => 0]] * job.row[i]"),
    ],
}
