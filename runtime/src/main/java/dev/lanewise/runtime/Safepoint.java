package dev.lanewise.runtime;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * An explicit safepoint poll. A critical call never polls, yet C2 takes it for a call that does and
 * drops the polls of the loops around it. Every compiled method polls as it returns, so the
 * cheapest poll is a call of an empty method that is too long to inline.
 */
public final class Safepoint {
    /** Far above {@code FreqInlineSize}, and below the size from which nothing is compiled. */
    private static final int PADDING_BYTES = 4000;

    /** Takes and returns nothing. Like any call, it may throw {@link StackOverflowError}. */
    public static final MethodHandle POLL = definePoll();

    private Safepoint() {}

    private static MethodHandle definePoll() {
        byte[] bytes =
                ClassFile.of()
                        .build(
                                ClassDesc.of(Safepoint.class.getName() + "Poll"),
                                type ->
                                        type.withMethodBody(
                                                "poll",
                                                ConstantDescs.MTD_void,
                                                ClassFile.ACC_STATIC,
                                                Safepoint::skipPadding));
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup().defineHiddenClass(bytes, true);
            return lookup.findStatic(
                    lookup.lookupClass(), "poll", MethodType.methodType(void.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot define the safepoint poll", e);
        }
    }

    private static void skipPadding(CodeBuilder code) {
        Label end = code.newLabel();
        code.iconst_0().ifeq(end);
        for (int i = 0; i < PADDING_BYTES; i++) {
            code.nop();
        }
        code.labelBinding(end).return_();
    }
}
