package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;

import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.target.Address;
import dev.lanewise.core.ir.Op.CompressStore;
import dev.lanewise.core.ir.Op.ExpandLoad;
import dev.lanewise.core.ir.Op.Gather;
import dev.lanewise.core.ir.Op.Load;
import dev.lanewise.core.ir.Op.Scatter;
import dev.lanewise.core.ir.Op.Store;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Selects loads and stores one at a time, with as much of the address as each can fold. */
final class Accesses {
    /** One access in each addressing mode; it takes the first whose displacement fits. */
    private record Modes(Opcode indexed, List<Opcode> displaced) {
        Modes(Opcode indexed, Opcode... displaced) {
            this(indexed, List.of(displaced));
        }
    }

    /** An instruction and the operands that end it. */
    private record Located(Opcode opcode, List<Operand> address) {}

    private static final Modes LOAD = new Modes(Base.LDR_INDEXED, Base.LDR, Base.LDUR);
    private static final Modes LOAD_SIGNED = new Modes(Base.LDRS_INDEXED, Base.LDRS, Base.LDURS);
    private static final Modes STORE = new Modes(Base.STR_INDEXED, Base.STR, Base.STUR);
    private static final Modes NEON_LOAD = new Modes(Neon.LDR_INDEXED, Neon.LDR, Neon.LDUR);
    private static final Modes NEON_STORE = new Modes(Neon.STR_INDEXED, Neon.STR, Neon.STUR);

    // SVE has rows for each size of element in memory.
    private static final List<Modes> SVE_LOADS =
            List.of(
                    new Modes(Sve.LD1B_INDEXED, Sve.LD1B),
                    new Modes(Sve.LD1H_INDEXED, Sve.LD1H),
                    new Modes(Sve.LD1W_INDEXED, Sve.LD1W),
                    new Modes(Sve.LD1D_INDEXED, Sve.LD1D));
    private static final List<Modes> SVE_SIGNED_LOADS =
            List.of(
                    new Modes(Sve.LD1SB_INDEXED, Sve.LD1SB),
                    new Modes(Sve.LD1SH_INDEXED, Sve.LD1SH),
                    new Modes(Sve.LD1SW_INDEXED, Sve.LD1SW));
    private static final List<Modes> SVE_STORES =
            List.of(
                    new Modes(Sve.ST1B_INDEXED, Sve.ST1B),
                    new Modes(Sve.ST1H_INDEXED, Sve.ST1H),
                    new Modes(Sve.ST1W_INDEXED, Sve.ST1W),
                    new Modes(Sve.ST1D_INDEXED, Sve.ST1D));
    private static final List<Sve> GATHERS_32 =
            List.of(Sve.LD1B_GATHER_32, Sve.LD1H_GATHER_32, Sve.LD1W_GATHER_32, Sve.LD1D_GATHER_32);
    private static final List<Sve> GATHERS_64 =
            List.of(Sve.LD1B_GATHER_64, Sve.LD1H_GATHER_64, Sve.LD1W_GATHER_64, Sve.LD1D_GATHER_64);
    private static final List<Sve> SCATTERS_32 =
            List.of(
                    Sve.ST1B_SCATTER_32,
                    Sve.ST1H_SCATTER_32,
                    Sve.ST1W_SCATTER_32,
                    Sve.ST1D_SCATTER_32);
    private static final List<Sve> SCATTERS_64 =
            List.of(
                    Sve.ST1B_SCATTER_64,
                    Sve.ST1H_SCATTER_64,
                    Sve.ST1W_SCATTER_64,
                    Sve.ST1D_SCATTER_64);

    private final Code code;

    Accesses(Code code) {
        this.code = code;
    }

    /** Extends an integer to its whole register, or each lane to its container. */
    Use load(Load<Value> load, boolean signed) {
        Type type = load.type();
        Modes modes =
                Layout.isScalable(type)
                        ? (signed ? SVE_SIGNED_LOADS : SVE_LOADS).get(Layout.element(type).size)
                        : isGeneral(type) ? (signed ? LOAD_SIGNED : LOAD) : NEON_LOAD;
        Located at = locate(modes, type, load.address(), load.mask());
        return code.make(at.opcode(), shapeOf(type), at.address().toArray(Operand[]::new));
    }

    void store(Store<Value> store) {
        Type type = store.data().type();
        Modes modes =
                Layout.isScalable(type)
                        ? SVE_STORES.get(Layout.element(type).size)
                        : isGeneral(type) ? STORE : NEON_STORE;
        Located at = locate(modes, type, store.address(), store.mask());
        List<Operand> operands = new ArrayList<>(at.address());
        operands.addFirst(isGeneral(type) ? code.inOrZero(store.data()) : code.in(store.data()));
        code.emit(at.opcode(), shapeOf(type), operands);
    }

    void compressStore(CompressStore<Value> store) {
        Type type = store.data().type();
        Shape shape = Layout.container(type);
        Use packed = code.make(Sve.COMPACT, shape, code.in(store.mask()), code.in(store.data()));
        Located at = locatePacked(SVE_STORES, type, store.address(), store.mask());
        List<Operand> operands = new ArrayList<>(at.address());
        operands.addFirst(packed);
        code.emit(at.opcode(), shape, operands);
    }

    /**
     * Among equal lanes, {@code histcnt} numbers the active ones from 1 and gives the others 0. One
     * less is the place of each in memory, or an index for which {@code tbl} gives zero.
     */
    Use expandLoad(ExpandLoad<Value> load) {
        Shape shape = Layout.container(load.type());
        Located at = locatePacked(SVE_LOADS, load.type(), load.address(), load.mask());
        Use packed = code.make(at.opcode(), shape, at.address().toArray(Operand[]::new));
        Use ones = code.constant(Layout.filled(shape.bits(), true), 1);
        Use ranks = code.make(Sve.HISTCNT, shape, code.in(load.mask()), ones, ones);
        return code.make(Sve.TBL, shape, packed, code.make(Sve.SUB, shape, ranks, ones));
    }

    /** An access to as many of the first lanes as a mask has set. */
    private Located locatePacked(List<Modes> modes, Type type, Value pointer, Value mask) {
        Located at = locate(modes.get(Layout.element(type).size), type, pointer, mask);
        Use first =
                code.make(
                        Sve.WHILELO, Layout.container(type), Registers.ZERO, code.countLanes(mask));
        at.address().set(0, first);
        return at;
    }

    Use gather(Gather<Value> gather) {
        List<Sve> rows = gather.indexes().type().laneBits() == 32 ? GATHERS_32 : GATHERS_64;
        return code.make(
                rows.get(Layout.element(gather.type()).size),
                shapeOf(gather.type()),
                governing(gather.mask()),
                code.in(gather.base()),
                code.in(gather.indexes()));
    }

    void scatter(Scatter<Value> scatter) {
        Type type = scatter.data().type();
        List<Sve> rows = scatter.indexes().type().laneBits() == 32 ? SCATTERS_32 : SCATTERS_64;
        code.emit(
                rows.get(Layout.element(type).size),
                shapeOf(type),
                code.in(scatter.data()),
                governing(scatter.mask()),
                code.in(scatter.base()),
                code.in(scatter.indexes()));
    }

    /**
     * An address's displacement in the unit of an instruction that accesses a type: bytes, or for
     * SVE the size of the access. An address with no such form gives a value that fits nothing.
     */
    static long displacement(Address address, Type accessed) {
        if (address.index() != null) {
            return ImmediateKind.FITS_NOTHING;
        }
        boolean scalable = Layout.isScalable(accessed);
        long stated = scalable ? address.scalableDisplacement() : address.displacement();
        long other = scalable ? address.displacement() : address.scalableDisplacement();
        int unit = scalable ? Layout.bits(accessed) / 8 : 1;
        return other == 0 ? ImmediateKind.exact(stated, unit) : ImmediateKind.FITS_NOTHING;
    }

    private Located locate(Modes modes, Type type, Value pointer, @Nullable Value mask) {
        Address address =
                code.selection.address(pointer, each -> modeFor(modes, type, each) != null);
        Opcode opcode = Objects.requireNonNull(modeFor(modes, type, address));
        List<Operand> operands = new ArrayList<>();
        if (Layout.isScalable(type)) {
            operands.add(governing(mask));
        }
        operands.add(code.in(address.base()));
        if (opcode != modes.indexed()) {
            operands.add(imm(displacement(address, type)));
        } else if (address.index() == null) {
            operands.add(
                    code.constant(Scalar.I64, address.displacement() / type.element().bytes()));
        } else {
            operands.add(code.in(address.index()));
            if (!Layout.isScalable(type)) {
                operands.add(imm(Integer.numberOfTrailingZeros(address.scale())));
            }
        }
        return new Located(opcode, operands);
    }

    private static @Nullable Opcode modeFor(Modes modes, Type type, Address address) {
        Shape shape = shapeOf(type);
        for (Opcode opcode : modes.displaced()) {
            if (opcode.fits(shape, displacement(address, type))) {
                return opcode;
            }
        }
        boolean scalable = Layout.isScalable(type);
        int unit = scalable ? type.element().bytes() : shape.bits() / 8;
        // SVE has no displacement in bytes, but a constant index costs nothing in a loop.
        boolean isIndex =
                address.index() == null
                        ? scalable && address.displacement() % unit == 0
                        : address.displacement() == 0
                                && (address.scale() == unit || (address.scale() == 1 && !scalable));
        return isIndex && address.scalableDisplacement() == 0 ? modes.indexed() : null;
    }

    private Use governing(@Nullable Value mask) {
        return mask == null ? code.allLanes() : code.in(mask);
    }

    private static Shape shapeOf(Type type) {
        return Layout.isScalable(type) ? Layout.container(type) : Shape.ofBits(Layout.bits(type));
    }

    private static boolean isGeneral(Type type) {
        return type instanceof Scalar scalar && !scalar.isFloat();
    }
}
