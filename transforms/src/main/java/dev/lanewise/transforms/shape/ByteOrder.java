package dev.lanewise.transforms.shape;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.transforms.shape.ByteSources.Part;
import dev.lanewise.transforms.shape.ByteSources.SignOf;
import dev.lanewise.transforms.shape.ByteSources.Source;
import dev.lanewise.transforms.shape.ByteSources.Zero;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds integers that are put together from their bytes, or taken apart into them.
 *
 * <pre>
 * (a[p] & 255) << 8 | a[p + 1] & 255         =>   bswap(load i16 at a + p)
 * a[p] = (byte) x; a[p + 1] = (byte) (x >> 8)   =>   store i16 x at a + p
 * x << 24 | (x & 0xFF00) << 8 | ...          =>   bswap(x)
 * </pre>
 *
 * Every target is little-endian. The accesses become one, so none in between may touch their bytes.
 */
public final class ByteOrder {
    private final Draft draft;
    private final ByteSources sources = new ByteSources();
    private final List<MemoryAccess> accesses;

    private ByteOrder(Draft draft) {
        this.draft = draft;
        accesses = MemoryAccess.among(draft.loop().values());
    }

    public static void run(Draft draft) {
        ByteOrder pass = new ByteOrder(draft);
        for (PlanValue value : draft.view().body().reversed()) {
            if (value.op() instanceof Binary(var op, _, _, _)
                    && (op == OR || op == XOR || op == ADD)
                    && value.type() != Scalar.I1) {
                pass.assemble(value);
            }
        }
        pass = new ByteOrder(draft);
        for (Scalar word : LoopBits.WIDTHS.subList(1, LoopBits.WIDTHS.size()).reversed()) {
            for (MemoryAccess access : List.copyOf(pass.accesses)) {
                pass.mergeStores(access, word);
            }
        }
    }

    private void assemble(PlanValue value) {
        if (value.users().isEmpty()) {
            value.remove(); // It was part of a larger word.
            return;
        }
        List<Source> bytes = sources.of(value);
        List<Part> parts =
                bytes.stream().takeWhile(Part.class::isInstance).map(Part.class::cast).toList();
        if (parts.size() < 2 || Integer.bitCount(parts.size()) != 1) {
            return;
        }
        Set<Source> rest = Set.copyOf(bytes.subList(parts.size(), bytes.size()));
        boolean signed = rest.equals(Set.of(new SignOf(parts.getLast())));
        if (!signed && !Set.of(new Zero()).containsAll(rest)) {
            return;
        }
        PlanEditor out = PlanEditor.before(draft.plan(), value);
        PlanValue word = loadWord(parts);
        if (word == null) {
            word =
                    isWordOf(parts.reversed())
                            ? out.resize(parts.getFirst().value(), wordOf(parts), true)
                            : loadWord(parts.reversed());
            word = word == null ? null : out.unary(UnaryOp.BSWAP, word);
        }
        if (word != null) {
            value.replaceWith(out.resize(word, value.type().element(), signed));
        }
    }

    /** Whether these are the low bytes of one value, in order. */
    private static boolean isWordOf(List<? extends Source> bytes) {
        for (int i = 0; i < bytes.size(); i++) {
            if (!(bytes.getFirst() instanceof Part first)
                    || !bytes.get(i).equals(new Part(first.value(), i))) {
                return false;
            }
        }
        return true;
    }

    private static Scalar wordOf(List<?> bytes) {
        return Scalar.integer(Byte.SIZE * bytes.size());
    }

    /** One load in place of byte loads from ascending addresses, if that is what these are. */
    private @Nullable PlanValue loadWord(List<Part> parts) {
        List<MemoryAccess> loads = MemoryAccess.among(parts.stream().map(Part::value).toList());
        if (loads.size() != parts.size()
                || !areOneWord(loads)
                || !loads.stream().allMatch(it -> it.mask() == null)) {
            return null;
        }
        PlanValue last =
                loads.stream()
                        .max(Comparator.comparingInt(accesses::indexOf))
                        .orElseThrow()
                        .value();
        PlanEditor out = PlanEditor.before(draft.plan(), last);
        return out.load(wordOf(parts), out.add(wordAddress(loads)));
    }

    private void mergeStores(MemoryAccess lowest, Scalar word) {
        Address start = lowest.strided();
        if (!lowest.writes() || start == null || !accesses.contains(lowest)) {
            return;
        }
        List<MemoryAccess> stores = new ArrayList<>();
        List<Source> bytes = new ArrayList<>();
        for (int i = 0; i < word.bytes(); i++) {
            Address at = start.plus(i);
            for (MemoryAccess store : accesses) {
                if (store.data() instanceof PlanValue data
                        && at.equals(store.strided())
                        && Objects.equals(store.mask(), lowest.mask())) {
                    stores.add(store);
                    bytes.add(sources.of(data).getFirst());
                }
            }
        }
        boolean swapped = !isWordOf(bytes);
        if (stores.size() != word.bytes()
                || !areOneWord(stores)
                || (swapped && !isWordOf(bytes.reversed()))) {
            return;
        }
        MemoryAccess last =
                stores.stream().max(Comparator.comparingInt(accesses::indexOf)).orElseThrow();
        PlanEditor out = PlanEditor.before(draft.plan(), last.value());
        PlanValue data = out.resize(((Part) bytes.getFirst()).value(), word, true);
        PlanValue merged =
                out.emit(
                        new Store<>(
                                out.add(wordAddress(stores)),
                                swapped ? out.unary(UnaryOp.BSWAP, data) : data,
                                last.mask()));
        accesses.set(accesses.indexOf(last), Objects.requireNonNull(MemoryAccess.of(merged)));
        accesses.removeAll(stores);
        stores.forEach(store -> store.value().remove());
    }

    private static Address wordAddress(List<MemoryAccess> bytes) {
        Address first = Objects.requireNonNull(bytes.getFirst().strided());
        boolean inBounds = bytes.stream().allMatch(MemoryAccess::isInBounds);
        return new Address(first.base(), first.stride(), first.displacement(), inBounds);
    }

    /**
     * Whether byte accesses ascend, move by whole words, and may all happen at the last one's
     * place.
     */
    private boolean areOneWord(List<MemoryAccess> bytes) {
        Address first = bytes.getFirst().strided();
        if (first == null
                || first.stride() == 0
                || first.stride() % bytes.size() != 0
                || !accesses.containsAll(bytes)) {
            return false;
        }
        for (int i = 0; i < bytes.size(); i++) {
            MemoryAccess access = bytes.get(i);
            if (access.element() != Scalar.I8 || !first.plus(i).equals(access.strided())) {
                return false;
            }
        }
        List<Integer> places = bytes.stream().map(accesses::indexOf).sorted().toList();
        for (MemoryAccess between : accesses.subList(places.getFirst(), places.getLast())) {
            if (!bytes.contains(between)
                    && bytes.stream().anyMatch(it -> it.conflictsWith(between, draft.pointees()))) {
                return false;
            }
        }
        return true;
    }
}
