package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;

import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.Cast;
import dev.lanewise.core.ir.Op.Effect;
import dev.lanewise.core.ir.Op.Slice;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Value;

/** Selects casts of scalable vectors. A lane keeps its container, so none of them moves lanes. */
final class SveWidths {
    private final Code code;
    private final Accesses accesses;

    SveWidths(Code code, Accesses accesses) {
        this.code = code;
        this.accesses = accesses;
    }

    Use cast(Cast<Value> cast) {
        Shape from = Layout.element(cast.operand().type());
        return switch (cast.op()) {
            case ZEXT, SEXT -> extend(cast.operand(), cast.op() == CastOp.SEXT);
            case TRUNC, BITCAST, RESIZE_MASK -> code.in(cast.operand());
            case TRUNC_SAT_SIGNED -> code.make(Sve.SQXTNB, from, code.in(cast.operand()));
            case TRUNC_SAT_UNSIGNED -> code.make(Sve.SQXTUNB, from, code.in(cast.operand()));
            case FPEXT -> convert(Sve.FCVT_WIDEN, Shape.D, cast);
            case FPTRUNC -> convert(Sve.FCVT_NARROW, Shape.D, cast);
            case SITOFP -> convert(Sve.SCVTF_NARROW, Sve.SCVTF, Sve.SCVTF_WIDEN, cast);
            case UITOFP -> convert(Sve.UCVTF_NARROW, Sve.UCVTF, Sve.UCVTF_WIDEN, cast);
            case FPTOSI, FPTOSI_SAT ->
                    convert(Sve.FCVTZS_NARROW, Sve.FCVTZS, Sve.FCVTZS_WIDEN, cast);
            case FPTOUI -> convert(Sve.FCVTZU_NARROW, Sve.FCVTZU, Sve.FCVTZU_WIDEN, cast);
            case PTRTOINT, INTTOPTR -> throw Code.notLegal(cast);
        };
    }

    /** Takes one half after another, each time doubling the containers by extending them. */
    Use unpack(Slice<Value> slice, boolean signed) {
        Type type = slice.vector().type();
        Shape container = Layout.container(type);
        Use result = code.in(slice.vector());
        for (int half = Layout.lanes(type) / slice.lanes().minimum() / 2; half > 0; half /= 2) {
            boolean upper = (slice.index() & half) != 0;
            container = container.wider();
            if (type instanceof Mask) {
                result = code.make(upper ? Sve.PUNPKHI : Sve.PUNPKLO, Shape.H, result);
            } else if (signed) {
                result = code.make(upper ? Sve.SUNPKHI : Sve.SUNPKLO, container, result);
            } else {
                result = code.make(upper ? Sve.UUNPKHI : Sve.UUNPKLO, container, result);
            }
        }
        return result;
    }

    /** Extends each lane over its whole container, as loading or unpacking it can. */
    private Use extend(Value narrow, boolean signed) {
        if (narrow.op() instanceof Slice<Value> slice && Layout.isWhole(slice.vector().type())) {
            return signed ? unpack(slice, true) : code.in(narrow);
        }
        if (signed && code.selection.canFoldLoad(narrow)) {
            return accesses.load(code.selection.foldLoad(narrow), true);
        }
        Use operand = code.in(narrow);
        Shape container = Layout.container(narrow.type());
        int bits = narrow.type().laneBits();
        if (signed) {
            Sve row = bits == 8 ? Sve.SXTB : bits == 16 ? Sve.SXTH : Sve.SXTW;
            return code.make(row, container, operand, code.allLanes(), operand);
        }
        return narrow.op() instanceof Effect<Value>
                ? operand
                : code.make(Sve.AND_IMMEDIATE, container, operand, imm((1L << bits) - 1));
    }

    private Use convert(Sve narrowing, Sve equal, Sve widening, Cast<Value> cast) {
        int growth = cast.type().laneBits() - cast.operand().type().laneBits();
        return growth == 0
                ? convert(equal, Layout.element(cast.type()), cast)
                : convert(growth < 0 ? narrowing : widening, Shape.D, cast);
    }

    private Use convert(Sve row, Shape shape, Cast<Value> cast) {
        Use operand = code.in(cast.operand());
        return code.make(row, shape, operand, code.allLanes(), operand);
    }
}
