package dev.lanewise.codegen;

import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.target.CallLowering;
import dev.lanewise.codegen.target.Target;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.target.TargetTransformInfo;
import java.util.List;

/** Compiles functions for one target. It is immutable and thread-safe. */
public interface Backend {
    @SuppressWarnings("exports") // For Lanewise's own back ends.
    static <R extends Row> Backend of(Target<R> target) {
        return new Pipeline<>(target, false);
    }

    /**
     * A back end for one thread, which need not select a function again to compile it if that was
     * the last whose straight-line code its {@link #tti} priced.
     */
    Backend forOneCompilation();

    TargetTransformInfo tti();

    /** What an object file must say of the architecture. */
    @SuppressWarnings("exports") // For the ELF writer.
    CallLowering<?> callLowering();

    /** The lines that open an assembly file. */
    List<String> directives();

    /**
     * Compiles a function with scalar parameters and result, and reducible control flow, for the C
     * calling convention. It is refused if its frame could exceed 4 KB, or if it has an operation
     * that the target does not {@linkplain TargetTransformInfo#supports support}.
     *
     * @param verify whether to check the legalized IR and the register allocation
     */
    Outcome<MachineCode> compile(Function function, boolean verify);
}
