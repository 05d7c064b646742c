package dev.lanewise.driver.aot;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.Fact;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Member;
import dev.lanewise.core.bytecode.Source;
import dev.lanewise.driver.site.FieldSetter;
import dev.lanewise.driver.site.Reference;
import dev.lanewise.driver.site.Sources;
import dev.lanewise.runtime.aot.StoredReference;
import dev.lanewise.runtime.aot.StoredReference.BufferQuery;
import java.util.Optional;

/** What a jar's runtime, which has none of the JDK's internals, can give the site of one loop. */
record References(JarLinkage linkage) {
    private static final Member POSITION = new Member("java/nio/Buffer", "position", "I");

    Outcome<JavaLoop> ifAllCanBeStored(JavaLoop loop) {
        if (Sources.kernelType(loop).parameterList().contains(boolean[].class)) {
            return onlyForAgent("a boolean[]");
        }
        for (Source source : Sources.of(loop)) {
            if (source instanceof Source.Property(_, var fact) && query(fact).isEmpty()) {
                return onlyForAgent("strings and memory segments");
            }
        }
        for (Source written : loop.fields()) {
            Member field = ((Source.Field) written).member();
            if (field.equals(POSITION)) {
                return refuse(
                        "a rewritten jar cannot move a buffer's position; pass an index to get and put");
            }
            if (linkage.mayBeForeign(field.name())) {
                return refuse(
                        "the loop assigns `%s`, which is declared outside the jar's own classes; keep its value in a local"
                                .formatted(field.name()));
            }
        }
        return Outcome.of(loop);
    }

    private static Outcome<JavaLoop> onlyForAgent(String memory) {
        String message = "only the agent reaches " + memory + "; use an array of numbers";
        return new Refusal(Kind.ACCESS, 0, message).outcome();
    }

    private static Outcome<JavaLoop> refuse(String message) {
        return new Refusal(Kind.FIELD, 0, message).outcome();
    }

    StoredReference store(Reference reference) {
        return switch (reference) {
            case Reference.Getter(Source.Property(_, var fact)) -> query(fact).orElseThrow();
            case Reference.Getter getter ->
                    getter(((Source.Field) getter.source()).member(), getter);
            case Reference.Setter(var field) ->
                    new StoredReference.Setter(field.owner(), FieldSetter.write(field));
            case Reference.Named(var name) -> new StoredReference.Named(linkage.userOf(name), name);
        };
    }

    private StoredReference getter(Member field, Reference.Getter getter) {
        return field.equals(POSITION)
                ? new BufferQuery("position")
                : new StoredReference.Getter(
                        linkage.userOf(field),
                        field.owner(),
                        field.name(),
                        field.descriptor(),
                        getter.type().toMethodDescriptorString());
    }

    private static Optional<StoredReference> query(Fact fact) {
        return switch (fact) {
            case Fact.ViewOrder(char element, boolean overBuffer) ->
                    Optional.of(new StoredReference.OrderQuery(element, overBuffer));
            case Fact.Of.BUFFER_LIMIT -> Optional.of(new BufferQuery("limit"));
            case Fact.Of.BUFFER_CAPACITY -> Optional.of(new BufferQuery("capacity"));
            case Fact.Of.BUFFER_ORDER -> Optional.of(new BufferQuery("order"));
            case Fact.Of.WRITABILITY -> Optional.of(new BufferQuery("writability"));
            case Fact.Of _ -> Optional.empty();
        };
    }
}
