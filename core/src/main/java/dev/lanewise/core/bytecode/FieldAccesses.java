package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_VOLATILE;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.Operand.Reference;
import dev.lanewise.core.ir.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.tree.FieldInsnNode;

/**
 * Translates reads and writes of fields. A field that the loop only reads is an invariant. One that
 * it writes is state, just as a local is: the call site fetches it and writes it back.
 */
final class FieldAccesses {
    private final Linkage linkage;
    private final Survey survey;
    private final Iteration ir;
    private final Invariants invariants;

    /** The primitive fields of objects that the loop uses, with the names of those objects. */
    private final Map<Source.InstanceField, String> used = new LinkedHashMap<>();

    FieldAccesses(Linkage linkage, Survey survey, Iteration ir, Invariants invariants) {
        this.linkage = linkage;
        this.survey = survey;
        this.ir = ir;
        this.invariants = invariants;
    }

    /** The user is the class whose code has the instruction. */
    void translate(FieldInsnNode node, String user, FrameState frame) throws Untranslatable {
        boolean isStatic = node.getOpcode() == GETSTATIC || node.getOpcode() == PUTSTATIC;
        boolean writes = node.getOpcode() == PUTSTATIC || node.getOpcode() == PUTFIELD;
        Linkage.Field field = resolve(node, isStatic, writes, user);
        Value data = writes ? frame.popValue() : null;
        if (field.constant().isPresent()) {
            frame.push(ir.constant(Invariants.typeOf(node.desc), field.constant().orElseThrow()));
            return;
        }
        Source source = new Source.StaticField(field.declarer(), node.name, node.desc);
        String name = node.name;
        if (!isStatic) {
            Reference holder = frame.popReference();
            Source.InstanceField own =
                    new Source.InstanceField(holder.source(), field.declarer(), name, node.desc);
            used.putIfAbsent(own, holder.name());
            source = own;
            name = holder.name().equals("this") ? name : holder.name() + "." + name;
        }
        if (data != null) {
            survey.writes(source, name);
            // An attempt that did not expect the write is thrown away.
            frame.fields().replace(source, ir.narrow(data, node.desc).named(name));
        } else if (frame.fields().containsKey(source)) {
            frame.push(Objects.requireNonNull(frame.fields().get(source)));
        } else {
            frame.push(invariants.read(source, name));
        }
    }

    private Linkage.Field resolve(FieldInsnNode node, boolean isStatic, boolean writes, String user)
            throws Untranslatable {
        if (writes && node.desc.length() > 1) {
            throw new Untranslatable(
                    Kind.FIELD, "the loop assigns a reference to the field `" + node.name + "`");
        }
        Member member = new Member(node.owner, node.name, node.desc);
        Linkage.Use use = isStatic ? Linkage.Use.STATIC : Linkage.Use.INSTANCE;
        Linkage.Field field = Untranslatable.unless(linkage.field(member, use, user));
        if ((field.access() & ACC_VOLATILE) != 0) {
            throw Untranslatable.onAnyPath(
                    Kind.FIELD,
                    "the loop uses the volatile field `"
                            + node.name
                            + "`; keep its value in a local during the loop");
        }
        if (writes && (field.access() & ACC_FINAL) != 0) {
            throw new Untranslatable(
                    Kind.FIELD, "the loop assigns the final field `" + node.name + "`");
        }
        if (writes && Views.backsFact(field.declarer(), node.name)) {
            throw new Untranslatable(Kind.FIELD, "the loop changes a buffer's " + node.name);
        }
        return field;
    }

    /** A write through one reference must not change what the loop sees through another. */
    void requireDistinctHolders(Set<Source> written) {
        List<Source.InstanceField> fields = List.copyOf(used.keySet());
        for (int i = 0; i < fields.size(); i++) {
            Source.InstanceField first = fields.get(i);
            for (Source.InstanceField second : fields.subList(i + 1, fields.size())) {
                if (first.member().equals(second.member())
                        && (written.contains(first) || written.contains(second))) {
                    invariants.assume(
                            new Guard.Distinct(first.holder(), second.holder()),
                            "`%s` is not `%s`".formatted(used.get(first), used.get(second)));
                }
            }
        }
    }
}
