"""Realistic faults, by file under optimized/src. In each edit, [[right => wrong]] stands within the code around it."""
# ruff: noqa: E501

MUTANTS: dict[str, list[tuple[str, str]]] = {
    "../include/serrate/detail/listed_tuples.hpp": [
        ("row given to the next list", "(at += [[kAtOnce => kAtOnce + 1]]) < end"),
    ],
    "../include/serrate/detail/math/exponential.inc": [
        ("early overflow", "if ([[any(huge) => false]])"),
    ],
    "../include/serrate/detail/math/inverse_trigonometric.inc": [
        ("dropped correction", "asin_tail(square), [[root_error => V(0)]]);"),
    ],
    "../include/serrate/detail/math/scalar_lanes.hpp": [
        ("wrong ties", "return [[std::nearbyint(a.value) => std::round(a.value)]];"),
        ("sign of zero", "return [[std::trunc(a.value) => std::trunc(a.value) + 0]];"),
        ("unfused multiply-add", "return [[std::fma(a.value, b.value, c.value) => a.value * b.value + c.value]];"),
    ],
    "../include/serrate/detail/math/trigonometric.inc": [
        ("dropped correction", "fnma(n, [[kHalfPiThird<V> => 0.0]], head.low)"),
        ("quadrant lost", "(angle.quadrant & [[3 => 1]])"),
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
    "../include/serrate/detail/tensor.hpp": [
        (
            "uint32 read as signed",
            ": [[*static_cast<const std::uint32_t*>(entry) => std::int64_t{*static_cast<const std::int32_t*>(entry)}]]; } DType dtype()",
        ),
    ],
    "../include/serrate/detail/tuples.hpp": [
        ("tuple skipped", "<= [[later => later - 1]] ? skipped"),
        ("cross restarts late", "rows[1] = [[b.begin => b.begin + 1]];"),
    ],
    "../include/serrate/detail/wide/kernels.hpp": [
        ("repeated lane counted", "from_elements(kLanes) > [[i - last => i - last - 1]];"),
        ("position of the first lane", "[[first_row + i + lane => first_row + i]] - batch.a"),
    ],
    "../include/serrate/detail/wide/loops.hpp": [
        ("short runs lost", "body.reducer.join(of_lanes, [[result => identity(body)]]);"),
        ("list in neither walk", "batch.rows_in_b(own).length() < [[kLeastAlong<Of> => kLeastAlong<Of> + 1]]"),
    ],
    "../include/serrate/detail/wide/memory.hpp": [
        ("column repeated", "four[1].part[i] = native::alternate<0>([[odd_low => even_low]], odd_high);"),
    ],
    "../include/serrate/detail/wide/operators.hpp": [
        ("stencil the wrong way", "Consecutive<>([[rows.first - shift => rows.first + shift]]);"),
    ],
    "../include/serrate/detail/wide/reads.hpp": [
        (
            "read past a row",
            "[[wide::gather_two(rows, k - 1, again, columns[k]) => wide::gather_two(rows, k, columns[k], again)]];",
        ),
        ("guard ignored", "(wanted - zeros) & [[may_read(guard, lane) => ~std::uintptr_t()]]));"),
    ],
    "../include/serrate/math.hpp": [
        (
            "NaN dropped",
            "where([[second == second => second == second || second != second]], serrate::where(second < first",
        ),
    ],
    "engine/core/axis.hpp": [
        ("index of 16 bits", "} return [[index => index % 65536]] * stride;"),
        ("clip counts from the end", "if ([[bounds == Bounds::clip => bounds == Bounds::clip && index >= 0]]) return"),
        ("wrong negative wrap", "return [[place_of_ones - remainder => remainder]] +"),
    ],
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
    ],
    "engine/core/chunks.hpp": [
        ("chunks overlap", "< count ? [[begin + length => begin + length + 1]] : count"),
    ],
    "engine/core/convert.hpp": [
        ("rounded twice", "toward_zero | [[(back != x) => false]])"),
        ("no saturation", "static_cast<To>([[x >= kPastHighest => x > kPastHighest]])"),
        ("NaN not 0", "static_cast<To>([[x == x => true]])"),
    ],
    "engine/core/divisor.hpp": [
        ("wrong magic number", "/ wide) + [[1 => 0]];"),
    ],
    "engine/core/float_environment.hpp": [
        ("caller's rounding kept", "& ~([[kFlushingAndRounding => 0]] | (watch"),
    ],
    "engine/core/loop.hpp": [
        (
            "stride of 32 bits",
            "dim[at].stride[i] = [[stride[i] => std::int64_t{static_cast<std::int32_t>(stride[i])}]];",
        ),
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
    "engine/core/tensors.hpp": [
        (
            "stride 0 taken for 1",
            "entries.step = [[byte_stride(vector, 0) => byte_stride(vector, 0) > 0 ? byte_stride(vector, 0) : size_of(vector.dtype)]];",
        ),
    ],
    "engine/device/fold_tiles.hpp": [
        ("tail skipped", "[[first_row + kRows > tail_begin => first_row >= tail_begin]];"),
    ],
    "engine/device/grid.cpp": [
        ("skipped tail", "(run_ + [[(shifted_ ? lanes - 1 : 0) => 0]] + lanes - 1)"),
        ("tile boundary", "extent = [[(extent + tile - 1) / tile => std::max<std::int64_t>(extent / tile, 1)]];"),
    ],
    "engine/device/grid.hpp": [
        ("tile past the end", "left = [[row < rows_ => row <= rows_]] ?"),
        ("head before the start", "(1U << [[(first < 0 ? -first : 0) => 0]])"),
    ],
    "engine/device/group_join.hpp": [
        ("carry into a new list", "[[began_in_block => false]] ? folder"),
    ],
    "engine/device/join_tiles.hpp": [
        ("last tail lost", "folder.join(own, [[done + i < count => done + i + 1 < count]] ?"),
    ],
    "engine/device/kernel.hpp": [
        ("skipped pad", "if ([[found.state == Found::absent => false]]) located_lanes"),
        ("rows outside written", "if ([[found.state == Found::skipped => false]]) return;"),
        ("dropped stride", "found.offset.advance(stride, [[i => 0]]);"),
        ("only 1 is true", "return [[element != Flag{} => element == Flag{1}]];"),
    ],
    "engine/device/packet.hpp": [
        ("dropped stride", "[[stride == sizeof(T) => stride != 0]] &&"),
        ("tail written whole", "wide = [[lanes == kAllLanes => lanes >= kAllLanes / 2]] &&"),
    ],
    "engine/device/plain_loops.hpp": [
        ("weight ignored", "if ([[is_weighted => false]]) x *= weight;"),
    ],
    "engine/device/portable_pieces.hpp": [
        ("tree skips a partial", "for (int back = [[1 => 2]];"),
    ],
    "engine/device/run_locator.hpp": [
        ("rows of a overwritten", "cursor.from = [[cursor.end - source.length(list) => cursor.begin]];"),
        ("reversal starts late", "starts[list] - ([[kind == RunJob::reversed => false]] ? 1 : 0)"),
    ],
    "engine/device/scan_tiles.hpp": [
        ("last row starts anew", "[[i <= first_last_row => i < first_last_row]] ? continued"),
    ],
    "engine/device/tile_packets.hpp": [
        ("loose element lost", "[[loose < aligned_ => loose <= aligned_]] ? loose"),
    ],
    "engine/host/batch-inl.hpp": [
        ("empty list taken for one row", "longest == 1 && [[rows == count => true]] &&"),
    ],
    "engine/host/bytes-inl.hpp": [
        ("tail off by one", "if ([[n >= piece => n > piece]])"),
        ("skipped vector", "i = [[HWY_MIN(i, n - kVector) => n - kVector]];"),
        ("skipped tail", "from + motion * i, [[n - i => 0]]);"),
    ],
    "engine/host/converter.cpp": [
        ("stride ignored", "run(to.data + y * to.down, from.data + y * [[from.down => width * from_size_]], width)"),
    ],
    "engine/host/copy_block.cpp": [
        ("tile boundary", "band = 0; [[band < rows => band + kBand <= rows]];"),
        ("dropped stride", "[[from_step <= 4 * size => from_step <= 5 * size]] &&"),
        ("spill past the end", "[[y * bytes + kVector > writable => y * bytes >= writable]])"),
        ("columns interleaved wrongly", "Rows::join(to.data, from.data, [[from.across => 0]], rows)"),
    ],
    "engine/host/copy_block.hpp": [
        ("pad too narrow", "[[bits < 64 => bits < 32]]; bits *= 2"),
    ],
    "engine/host/few-inl.hpp": [
        ("columns apart read as packed", "if ([[table.across != sizeof(A) => false]]) return"),
        ("mean of a piece", "if ([[results.is_partial => false]] || few"),
    ],
    "engine/host/row_bits-inl.hpp": [
        ("spill into a neighbour", "kept_before[word + 1] + [[8 => 0]] > writable"),
    ],
    "engine/offsets/host_runs.cpp": [
        ("keys apart read as packed", "rows == kWordRows && [[stride == 1 => true]])"),
    ],
    "engine/host/fold-inl.hpp": [
        ("masked piece gives NaN", "return splat<A>([[kLowest<A> => 2 * kLowest<A>]]);"),
    ],
    "engine/host/fold_batch-inl.hpp": [
        ("wrong weights", "splat<A>(weights[ [[group.row + i => i]] ])"),
        ("earlier rows lost", "group.is_first = [[done == 0 => done <= 2 * kFewRows]];"),
        ("gap ignored", "batch.width == 1 && [[source.x.gap == 0 => true]] &&"),
        ("uneven lists interleaved", "|| [[batch.rows != kLength * batch.count => false]]) return"),
        ("upper counts repeated", "high = [[hn::PromoteUpperTo(wide, marked) => hn::PromoteLowerTo(wide, marked)]];"),
    ],
    "engine/host/host_map.cpp": [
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
    "engine/host/map_batch-inl.hpp": [
        ("one stack for a longer list", "[[batch.longest <= height => batch.longest <= height + 1]] ?"),
    ],
    "engine/host/numbering.cpp": [
        ("second batch of lists", "static_cast<Number>(entries[ [[i + 1 => first < kBatch ? i + 1 : i]] ] - (kLengths"),
        ("chunk boundary", "job.per_position * ([[begin - job.lists[first] => 0]]);"),
        ("spill past the end", "&& [[end + kLanes <= stretch.end => true]];"),
    ],
    "engine/host/rows.cpp": [
        ("dropped list not filled", "numbers[-1] + [[1 => 2]], rows"),
        ("row of a dropped list", "offsets[i] = [[lists.numbers[first + done + i] => first + done + i]] * from.down"),
        ("gap ignored", "rows.gap = [[step - length * from.down => 0]];"),
        ("wrapped index used as it is", "plain != nullptr && [[are_inside(table) => true]])"),
    ],
    "engine/host/rows.hpp": [
        ("spill past the end", "if (!streams_ && [[has_room(width, more) => true]] &&"),
        ("rows apart read as packed", "(width > lanes_ || [[rows.down == width * size_ => true]]);"),
    ],
    "engine/host/run_kernel-inl.hpp": [
        ("swapped halves", "[[hn::Combine(words, high, low) => hn::Combine(words, low, high)]]"),
        (
            "only 1 is true",
            "[[hn::Ne(load_bytes(tag, bytes), hn::Zero(tag)) => hn::Eq(load_bytes(tag, bytes), hn::Set(tag, 1))]]",
        ),
    ],
    "engine/host/runs.cpp": [
        ("reversal ignores the cut", "end -= [[skipped => 0]];"),
        ("spill past the end", "[[writable_ - to >= kVector => true]];"),
        ("chunk boundary", "offset + [[skipped => 0]] * source.rows.down"),
        ("chunk boundary", "* per_row + ([[i == 0 => false]] ? skipped : 0)"),
    ],
    "engine/host/shapes-inl.hpp": [
        ("span too long", "starts[0] <= [[kHeld => kHeld + 1]] &&"),
        ("list too long", "splat<Index>([[kLongest => kLongest + 1]]));"),
        (
            "order depends on neighbours",
            "return [[pass.join(earlier, tree<kFirst + kCount / 2, kCount / 2>(pass, own...)) => kCount == 4 ? pass.join(pass.join(earlier, tree<kFirst + 2, 1>(pass, own...)), tree<kFirst + 3, 1>(pass, own...)) : pass.join(earlier, tree<kFirst + kCount / 2, kCount / 2>(pass, own...))]];",
        ),
        ("element taken twice", "if ([[i >= skipped => true]]) state"),
        ("rows of the next list", "hn::Lt(positions, splat<Index>([[length => length + 1]])), pass"),
        ("position within the piece", "hn::Add(stack.row_of_lanes(), splat<Index>([[batch.origin => 0]]));"),
        ("read past the end", "source.lists_with_room(batch, [[least_rows => -kLanesOf<A>]])"),
    ],
    "engine/lists/arguments.cpp": [
        ("column of another length accepted", "if ([[lists.rows != kAnyRows => false]] && argument"),
        ("changed offsets missed", "|| [[entries[lists.size] != lists.last => false]])"),
        ("output's gap ignored", "lists.extent == 1 && [[continues(0) => true]] &&"),
    ],
    "engine/lists/arguments.hpp": [
        (
            "windows taken for rows",
            ".per_row = [[byte_stride(tensor, 0) => tensor.rank == 2 && tensor.stride[1] == 1 && tensor.stride[0] > 1 && tensor.stride[0] < tensor.extent[1] ? tensor.extent[1] * byte_stride(tensor, 1) : byte_stride(tensor, 0)]], .per_list = 0",
        ),
    ],
    "engine/lists/kept.cpp": [
        ("parts overwrite each other", "starts + place, [[kept + place => kept]]);"),
        ("last empty lists forgotten", "&& [[kept[size - 1] != all.size - 1 => false]])"),
    ],
    "engine/lists/lists.hpp": [
        (
            "equal lengths start at 0",
            "return [[entries.data != nullptr => entries.data != nullptr && (size < 8 || max_length < 2 || total() != size * max_length)]] ? entries.nonnegative(list)",
        ),
        ("rest of a list lost", "[[index + 1 == count => false]] ? end"),
        ("first offset ignored", "slot - (([[(*this)[list] - first => (*this)[list] ]]) >> shift)"),
    ],
    "engine/lists/pieces.cpp": [
        ("list left to nobody", "if ([[lists.length(list) <= longest => lists.length(list) < longest]])"),
    ],
    "engine/lists/pieces.hpp": [
        ("tree skips a partial", "add(span, [[3 * span - 1 => 5 * span - 1]]);"),
    ],
    "engine/lists/split.cpp": [
        ("chunk boundary", "return {[[into == 0 => into <= 1]] ? list"),
    ],
    "engine/lists/split.hpp": [
        ("threads lost", "strips * units, [[cost => 0]], [&]"),
        ("batch past its tile", "if ([[lists[first + count] - begin > most.rows => false]])"),
    ],
    "engine/math/arithmetic.inc": [
        ("reassociated sum", "return [[(a + b) + c => a + (b + c)]];"),
    ],
    "engine/math/vector_lanes-inl.hpp": [
        (
            "swapped operands",
            "[[hn::IfThenElse(mask.part[i], yes.part[i], no.part[i]) => hn::IfThenElse(mask.part[i], no.part[i], yes.part[i])]]",
        ),
        ("wrong half of a mask", "LaneMask, hn::Or(a.part[i], [[b.part[i] => b.part[0]]]))"),
    ],
    "engine/offsets/host_scan.hpp": [
        ("only 8 chunks joined", "for (std::int64_t part = 1; part < [[parts => parts < 8 ? parts : 8]]; ++part)"),
        ("over 256 chunks", "* kCostPerLength), [[kMostParts => kMostParts + 1000]]);"),
        ("earlier parts lost", "sums[part].total += [[sums[part - 1].total => 0]];"),
    ],
    "engine/offsets/portable_levels.cpp": [
        ("decrease missed", "if ([[entry < before => entry < before - 1]] ||"),
        ("inclusive scan", "total += lengths[ [[i - 1 => i - (i > 1)]] ];"),
    ],
    "engine/offsets/portable_partition.cpp": [
        ("farther cut", "[[lists[list + 1] - row < row - lists[list] => false]] ?"),
    ],
    "engine/offsets/spans.hpp": [
        ("earlier span lost", "[[span < team.rank => span + 1 < team.rank]];"),
    ],
    "ops/elementwise/binary.inc": [
        ("tie lost", "LessEqual, [[a <= b => a < b]])"),
        (
            "bounds swapped",
            "return [[Minimum::apply(Maximum::apply(x, low), high) => Maximum::apply(Minimum::apply(x, high), low)]];",
        ),
        ("NaN lost", "Minimum, [[select(b == b, at_most(a, b), b) => at_most(a, b)]])"),
    ],
    "ops/elementwise/entry.cpp": [
        ("wrong kernel", "scalar_first ? [[MapOp::float_sub => MapOp::float_div]] :"),
    ],
    "ops/elementwise/host_overflow.cpp": [
        ("overflow kept", "if ([[are_finite => true]]) return;"),
    ],
    "ops/elementwise/host_unary.cpp": [
        ("table too short", "*end = x + [[kValues => kValues / 2]];"),
    ],
    "ops/indexing/add_entry.cpp": [
        ("sums set aside are lost", "if ([[cuts.count == 0 => cuts.count <= 1]]) return;"),
        ("common index added in turn", "is_floating(out.dtype) && [[indices.extent[0] > first_chain() => false]];"),
    ],
    "ops/indexing/add_groups.hpp": [
        ("first group added twice", "tile, [[first_end + 1 => first_end]], tile.rows - 1);"),
        ("only group left twice", "row >= 0 : [[row > first_end => row >= 0]];"),
    ],
    "ops/indexing/bincount_entry.cpp": [
        ("chunk's counts lost", "[[chunk < found.chunks => chunk < 1]]; ++chunk"),
    ],
    "ops/indexing/entry.cpp": [
        (
            "error names another entry",
            'fail(op, "entry ", [[first_position + bad.position => bad.position]], " of ", keys.name',
        ),
        (
            "uint16 read as signed",
            "scratch_.emplace(exec, op), [[indices.tensor => [&] { Tensor own = indices.tensor; if (own.dtype == DType::u16) own.dtype = DType::i16; return own; }()]], used, DType::i32);",
        ),
    ],
    "ops/indexing/host_cuts.cpp": [
        ("row added twice", "return [[row + 1 => row]];"),
    ],
    "ops/indexing/host_gather.cpp": [
        ("bound off by one", "hn::Gt(index, hn::Set(tag, [[highest => static_cast<Index>(highest + 1)]]))"),
        ("negative index accepted", "fits &= ([[index >= 0 => true]] && index <= highest)"),
        ("dropped stride", "&& [[across[1] == size => true]] && across[kIndices] == 0"),
        ("bound off by one", "hn::Sub(hn::Set(tag, [[highest => static_cast<Index>(highest + 1)]]), index)"),
        ("strip of the wrong columns", "all.x + [[first => 0]] * all.bytes"),
        ("skipped tail", "if ([[lines < bytes => lines == 0]])"),
    ],
    "ops/indexing/host_histograms.cpp": [
        ("a copy of the counts lost", "copies[i], [[copies[i] + kCopies => copies[i] + kCopies - 1]]);"),
    ],
    "ops/indexing/host_narrow_add.cpp": [
        ("columns share their values", "values.data + [[c * values.across => 0]]);"),
    ],
    "ops/indexing/host_per_list.cpp": [
        ("spill in place", "const Target to = [[updates => false]] ?"),
    ],
    "ops/indexing/host_positions.cpp": [
        ("first row of a list missed", "present += [[positions[list++] >= 0 => positions[list++] > 0]] ? 1"),
        (
            "reads the next list",
            "(position) + missing < [[static_cast<std::uint64_t>(length) + missing => static_cast<std::uint64_t>(length) + missing + 1]];",
        ),
    ],
    "ops/indexing/host_scatter.cpp": [
        ("run added by two threads", "if ([[starts[list] < first => false]] || starts"),
        ("tail skipped", "for (std::int64_t c = [[whole => whole + (whole > 0)]]; c < width; ++c)"),
        ("row added by two threads", "limit = [[own.last => own.last + 1]] * axis.stride"),
        ("column offset lost", "job.operand[1].at(at[1] + column * across[1], 0, [[rows.order[i] => i]])"),
    ],
    "ops/indexing/scatter.hpp": [
        ("another thread's sum set aside", "if ([[job.cuts.targets[cut] < first => false]] ||"),
    ],
    "ops/indexing/list_entry.cpp": [
        ("strided halves paired", "| [[(run.stride[i] != size) => false]];"),
    ],
    "ops/indexing/per_list_entry.cpp": [
        ("unit axis not broadcast", "*= [[spread.extent[axis] == 1 => false]] ? 0 : 1"),
    ],
    "ops/indexing/portable_add_integers.cpp": [
        ("carry lost", "([[before + low < before => false]] ? 1 : 0)"),
        ("another key's bin taken", "if ([[shared.places[bin] != place => false]]) {"),
    ],
    "ops/indexing/portable_gather.cpp": [
        ("bound off by one", "|| [[index >= range.extent => index > range.extent]])"),
    ],
    "ops/indexing/portable_index_add.cpp": [
        ("batch repeats values", "job.operand[1].at(0, 0, [[first => 0]]);"),
    ],
    "ops/indexing/portable_positions.cpp": [
        ("reads the next list", "[[position >= length => position > length]])"),
    ],
    "ops/indexing/portable_scatter.cpp": [
        ("first repeat wins", "Kokkos::atomic_fetch_max(writer, [[at[kPosition] => std::int64_t{0}]])"),
        ("collision ignored", "if ([[owner == kFree || owner == place => true]])"),
    ],
    "ops/padding/entry.cpp": [
        ("list cut in silence", "max_length <= [[holds => holds + 1]]) continue;"),
    ],
    "ops/padding/host_column.cpp": [
        ("skipped zeros", "if ([[part.to == read => false]])"),
        ("tile boundary", "span.dense.advance(column.job.stride[column.job.depth - 1], [[first => 0]]);"),
        ("swapped operands", "job.op == MapOp::add3 ? [[1 => 0]] : 0"),
    ],
    "ops/padding/host_combine.cpp": [
        ("spill in place", "&& [[job.out != job.values => true]];"),
        ("dense read past its extent", "inside = [[0 => inside]];"),
    ],
    "ops/padding/host_gathered.cpp": [
        ("cut off by one", "any_cut |= [[last > padded => last > padded + 1]];"),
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
        ("first offset ignored", "operands[i].data += [[lists.first => 0]] * job.row[i];"),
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
    "ops/patterns/host_joins.cpp": [
        ("long list cut", "if ([[count > kVectors * kCount => count > kVectors * kCount + 1]])"),
        ("zero joined to an extreme", "[[kJoin == Join::sum ? T() : identity => T()]]);"),
    ],
    "ops/patterns/host_listing.cpp": [
        ("tuples of other lengths", "entries[ [[place_of(in_a, in_b) => place_of(in_b, in_a)]] ];"),
        ("tiny list cut", "if ([[entry.count > kPerVector => entry.count > kPerVector + 2]]) break;"),
    ],
    "ops/patterns/host_patterns.cpp": [
        ("piece missed", "from.piece, [[is_inside_one ? to.piece : pieces_of(from.list) => to.piece]], from.partials"),
        ("list run twice", "cuts[i].list + ([[cuts[i].piece > 0 => cuts[i].piece > 1]] ? 1 : 0)"),
    ],
    "ops/products/attention_entry.cpp": [
        ("row wider than its tile", "columns > [[kWidestAttention => 100 * kWidestAttention]])"),
        ("negative scale ignored", "if ([[scale != 1 => scale > 0]]) {"),
    ],
    "ops/products/bag_gradient_entry.cpp": [
        ("mean's gradient not divided", "bags.weights); if ([[is_mean => false]]) gradient ="),
        ("the same in a table", "kName); if ([[is_mean => false]]) gradient ="),
        ("too little room accepted", "if ([[count > ids.extent[0] => count > ids.extent[0] + 1]])"),
    ],
    "ops/products/host_along_rows.cpp": [
        (
            "list beyond the shuffle",
            "[[list_of_row[row + kLanes - 1] < list + kLanes => list_of_row[row + kLanes - 1] <= list + kLanes]]",
        ),
        ("vector spills past the end", "writer_.place(out, 1, [[last_row_ - end => kSpillBytes]],"),
        ("earlier columns lost", "pass.is_first = [[k == 0 => true]];"),
    ],
    "ops/products/host_attention.cpp": [
        ("pieces not rescaled", "*= [[std::exp(of_piece(i)[0] - largest) => A{1}]];"),
        ("last column skipped", "batch.width = [[job_.a_columns => job_.a_columns - (job_.a_columns > 16)]];"),
    ],
    "ops/products/host_bag_gradient.cpp": [
        ("scratch of the last call", "std::fill_n(sums.uses, [[ids => ids - 1]], 0);"),
        ("carry not added", "if ([[uses[id] < period => uses[id] <= period]]) continue;"),
        ("ids of later parts lost", "all.uses[id] |= [[more.uses[id] => 0]];"),
        ("written without room", "if ([[used <= job.room => true]]) write_used"),
        ("unused ids written", "if ([[count < last - first => false]] || sums.pitch"),
    ],
    "ops/products/host_bmm.cpp": [
        ("empty list unwritten", "k < depth || [[!block.adds => false]];"),
        ("stale buffer", "column > 0 && [[depth <= kBlockDepth => true]],"),
    ],
    "ops/products/host_dot-inl.hpp": [
        ("tail skipped", "if ([[k < width => k + 1 < width]])"),
        ("wrong list", "lists.number([[first + list => list]])"),
    ],
    "ops/products/host_small.cpp": [
        ("first list's matrix for all", "matrices.data + [[list => 0]] * matrices.pitch; fetch_ahead<1>"),
    ],
    "ops/products/host_stacked-inl.hpp": [
        ("rows of the next list", "splat<Index>([[length - i => length]])"),
    ],
    "ops/products/pool_entry.cpp": [
        (
            "unweighted bags of any number",
            "out}, [[lists.size => indices != nullptr && weights == nullptr ? out.extent[0] : lists.size]], rows);",
        ),
    ],
    "ops/products/portable_bags.cpp": [
        ("first row gets no gradient", "[[position < 0 => position <= 0]] ? groups"),
    ],
    "ops/products/portable_team_bmm.cpp": [
        ("last piece lost", "[[i < piece.count => i + 1 < piece.count]];"),
    ],
    "ops/products/result_tile.hpp": [
        ("row past the list", "if ([[i < rows => i <= rows]]) row.store"),
    ],
    "ops/products/steps.cpp": [
        ("bounds of a bag ignored", "([[given.table.bounds != Bounds::check => false]] && !are_inside("),
    ],
    "ops/reduce/entry.cpp": [
        ("position in memory order", "{[[finds_position(op) => false]] ? all.size"),
        ("all counts too many", "[[op == Reduce::mean ? all.dim[0].extent : 1 => all.dim[0].extent]]);"),
    ],
    "ops/reduce/host_folds-inl.hpp": [
        ("last tie wins", "[[hn::Lt(b.position, a.position) => hn::Gt(b.position, a.position)]]"),
        ("NaN lost", "return [[hn::Or(larger, hn::VecFromMask(hn::DFromV<V>(), hn::IsNaN(later))) => larger]];"),
        ("last tie wins", "hn::AndNot([[hn::Le(later, earlier) => hn::Lt(later, earlier)]],"),
        ("least is largest", "reversal([[!finds_least => true]] ?"),
        (
            "sign of zero lost",
            "if (HWY_LIKELY([[hn::AllFalse(hn::ScalableTag<A>(), hn::Eq(best, splat<A>(0))) => true]]))",
        ),
        ("squares about the pivot", "(x - pivot) - [[offset => splat<A>(0)]];"),
        (
            "NaN counted",
            "return [[choose(hn::Eq(x, x), added, state) => State{choose(hn::Eq(x, x), added.inner, state.inner), added.count}]];",
        ),
        ("no freedom allowed", "hn::IfThenElse([[hn::Gt(freedom, splat<A>(0)) => hn::Ne(freedom, splat<A>(0))]],"),
        ("-0 counted", "counted([[is_floating(job.operand[1].dtype) => false]] ?"),
        (
            "n + 1 for a long n",
            "freedom = ([[state.count => state.count + hn::IfThenElseZero(hn::Gt(state.count, splat<A>(sizeof(A) == 4 ? 5000 : 1e30)), splat<A>(1))]] -",
        ),
        ("correction dropped", "rest_(static_cast<A>([[std::min(job.correction, 0x1p63) => 0.0]] - correction_)),"),
        (
            "mean of the distances is their sum",
            "hn::Mul(rows.fold(Distances(), pivot), [[share(count) => splat<A>(1)]])",
        ),
        ("subnormal factor lifted for good", "state.exponent - splat<Index>([[64 => 0]])"),
    ],
    "ops/reduce/host_logsumexp.cpp": [
        ("piece of NaNs hides the rest", "|| [[std::isnan(a[c]) => false]];"),
    ],
    "ops/reduce/host_range.cpp": [
        ("tiny deviation kept", "job.op == Reduce::stddev && [[watch.underflowed() => false]] ?"),
    ],
    "ops/reduce/host_reducer-inl.hpp": [
        ("wrong weights", "job_.weights.at(0, 0, [[row => 0]])"),
        ("gaps in a pass that writes", "if ([[writes_tiles_ => false]])"),
    ],
    "ops/reduce/host_statistics.cpp": [
        ("underflow of a product missed", "watch.overflowed() || [[watch.underflowed() => false]]) mend_range"),
    ],
    "ops/reduce/host_truth.cpp": [
        ("rows not joined", "found |= [[found >> half => 0]];"),
        ("row of the next list", "hn::Sub(bits_before(starts + 1), [[bits_before(starts) => hn::Set(words, 1)]])"),
    ],
    "ops/reduce/portable_best_of_runs.cpp": [
        ("tie in memory order", "b.key == a.key && [[b.number < a.number => false]])"),
    ],
    "ops/reduce/portable_extremes.cpp": [
        ("last tie wins", "!([[later <= earlier => later < earlier]])"),
        ("NaN lost", "& ([[earlier == earlier => true]]);"),
    ],
    "ops/reduce/portable_statistics.cpp": [
        ("offsets of the means ignored", "+ ([[b.offset - a.offset => A{0}]]);"),
        ("infinite largest gives NaN", "[[low.largest == high.largest => false]] ? 0"),
    ],
    "ops/scan/host_cumsum-inl.hpp": [
        ("a round too few", "for (std::int64_t round = 1; round < [[length => length - 1]]; ++round)"),
        ("carry of a piece lost", "carry[c] = [[high => added]];"),
        ("carry lost", "before = [[before + stack.repeated(own, stack.rows - 1) => before]];"),
        ("sums run on into the next list", "([[row == begin => row == 0]] ?"),
    ],
    "ops/scan/host_scanner-inl.hpp": [
        ("spill in place", ".out = [[updates_ => false]] ?"),
    ],
    "ops/scan/host_softmax-inl.hpp": [
        ("a piece's one lost", "sums[c] += [[is_first => is_first || i == 1]] ? 0 : 1;"),
        ("pieces not rescaled", "sums[c] *= [[factor[c] => A{1}]];"),
    ],
    "ops/scan/portable_scan.cpp": [
        ("softmax not shifted", "return [[x > so_far ? x : so_far => A{0}]];"),
        ("sum falls between tiles", "return ([[is_last | overshoots => false]]) ? through"),
    ],
    "ops/selection/apply_entry.cpp": [
        ("rows outside the lists", "rows_of(out, plan.source_first, [[plan.source_last => out.extent[0] ]])"),
    ],
    "ops/selection/groups.cpp": [
        ("high bit of the keys dropped", "bits_for([[*limit => *limit / 2]])"),
    ],
    "ops/selection/host_answers.cpp": [
        ("answers in the wrong place", "<< [[bit % kWordRows => 0]], std::memory_order_relaxed"),
    ],
    "ops/selection/host_filter.cpp": [
        ("over 65,536 lists", "for_each_chunk(exec, op, [[lists.size => lists.size % 65536]], 48,"),
        ("first offset ignored", "write_rows(words, [[lists.first => 0]], rows"),
    ],
    "ops/selection/host_group.cpp": [
        ("wrong longest list", "std::max(longest, [[place - start => place]])"),
        ("chunks share places", "histograms.counts + [[chunk * job.count => 0]], sources"),
    ],
    "ops/selection/host_pairs.cpp": [
        ("spill past the end", "|| [[at + kTabledPairs > stretch.end => end > stretch.end]])"),
    ],
    "ops/selection/measure.hpp": [
        ("old samples for new", "key * [[measure.samples => 1]] + chosen(i)"),
        ("window not clamped", "n = least([[measure.length + lost => measure.length]], n"),
    ],
    "ops/selection/portable_filter.cpp": [
        ("rows past the tile kept", "if ([[own_rows < kRows => false]]) bits &="),
    ],
    "ops/selection/portable_group.cpp": [
        (
            "group boundary",
            "is_before = [[keys[sorted[middle] - first_row] < key => keys[sorted[middle] - first_row] <= key]];",
        ),
        ("value lost at a list's start", "if ([[lists.length(list) > 0 => lists.length(list) > 1]])"),
    ],
    "ops/selection/runs_entry.cpp": [
        ("mask of any length", "check_shape(op, argument, {[[&lists.size => choice.extent]], 1});"),
    ],
    "ops/sort/host_radix.cpp": [
        ("parts share places", "find_places(counts, [[parts => 1]], length)) continue; in_each_part"),
    ],
    "ops/sort/host_radix.hpp": [
        ("unstable heap", "key == other.key && [[position < other.position => position > other.position]])"),
    ],
    "ops/sort/host_ranks-inl.hpp": [
        ("neighbour missed", "[[step < window.longest => step + 1 < window.longest]];"),
        ("one fall missed", "if ([[falls > 0 => falls > 1]]) return false;"),
        ("least key listed twice", "floor = hn::Add(least, splat<Key>([[1 => 0]]));"),
    ],
    "ops/sort/host_sort.cpp": [
        ("position of 16 bits", "order[i] = [[items[first + i].position => items[first + i].position % 65536]];"),
    ],
    "ops/sort/portable_radix.cpp": [
        ("total overwritten", "if ([[entry >= first_entry + digits => true]]) earlier"),
        ("later tile overwrites", "own.next_place += [[shared.counts[lane] => 0U]];"),
    ],
    "ops/sort/portable_search.cpp": [
        ("NaN query passes its equals", "if ([[!passes_equals => false]]) count ="),
        ("last step of several skipped", "step(0, [[1 => 0]]);"),
        ("side ignored", "return [[x <= query => x < query]];"),
    ],
    "ops/sort/portable_select.cpp": [
        ("key at the bound dropped", "[[own.keys[i] <= shared.bound => own.keys[i] < shared.bound]])"),
    ],
    "ops/sort/team_keys.hpp": [
        ("sign of zero lost", "([[key != sign_ => true]] && key != all_)"),
    ],
    "ops/sort/team_merge.hpp": [
        (
            "unstable merge",
            "[[is_later ? other_key <= key : other_key < key => is_later ? other_key < key : other_key <= key]];",
        ),
    ],
}

# Only ThreadSanitizer is sure to see these. Each is in a .cpp file, so that the rest of its build is that of ci/races.
RACES: dict[str, list[tuple[str, str]]] = {
    "ops/selection/host_filter.cpp": [("lock dropped", "const std::scoped_lock lock([[mutex => *new std::mutex]]);")],
    "ops/selection/host_answers.cpp": [
        (
            "atomic dropped",
            "[[std::atomic_ref(word).fetch_or(bits_of(is_kept, taken) << bit % kWordRows, std::memory_order_relaxed) => word |= bits_of(is_kept, taken) << bit % kWordRows]];",
        ),
    ],
}
