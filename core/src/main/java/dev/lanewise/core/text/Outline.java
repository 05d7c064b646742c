package dev.lanewise.core.text;

import dev.lanewise.core.analysis.Dominators;
import dev.lanewise.core.text.Token.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;

/** The blocks of a function's text and the edges between them, found before any is read. */
final class Outline {

    /** Analyses take time and memory that grow with the square of a nest's depth. */
    private static final int MOST_LOOPS = 1000;

    /** The text of one block. */
    static final class Section {
        final Token label;
        final int start;
        private final List<Token> targets = new ArrayList<>();

        Section(Token label, int start) {
            this.label = label;
            this.start = start;
        }
    }

    private final SequencedMap<String, Section> sections = new LinkedHashMap<>();
    private final Dominators<Section> dominators;

    /** Reads from after the opening brace. An entry with no label has the given number. */
    Outline(Cursor in, int entryNumber) {
        Token first = in.peek();
        Token implicit =
                new Token(Kind.LABEL, "" + entryNumber, true, first.line(), first.column(), true);
        Section current = open(in.sees(Kind.LABEL) ? in.next() : implicit, in);
        for (int braces = 1; braces > 0; ) {
            Token token = in.next();
            braces += token.is("{") ? 1 : token.is("}") ? -1 : 0;
            if (token.kind() == Kind.LABEL && token.startsLine() && braces == 1) {
                current = open(token, in);
            } else if (token.is("label") && in.sees(Kind.LOCAL)) {
                current.targets.add(in.peek());
            }
        }
        dominators = new Dominators<>(sections.firstEntry().getValue(), this::successors);
        checkCycles();
    }

    private Section open(Token label, Cursor in) {
        Section section = new Section(label, in.position());
        if (sections.put(label.key(), section) != null) {
            throw label.error("the block " + label + " is defined twice");
        }
        return section;
    }

    private List<Section> successors(Section section) {
        return section.targets.stream().map(this::find).toList();
    }

    private void checkCycles() {
        Set<Section> visited = new HashSet<>();
        Set<Section> headers = new HashSet<>();
        for (Section section : order()) {
            visited.add(section);
            for (Token label : section.targets) {
                Section target = find(label);
                if (target.equals(order().getFirst())) {
                    throw label.error("no branch may lead to the entry block");
                } else if (visited.contains(target) && !dominates(target, section)) {
                    throw label.error("a loop with several entries (irreducible) is not supported");
                } else if (visited.contains(target)
                        && headers.add(target)
                        && headers.size() > MOST_LOOPS) {
                    throw label.error(
                            "more than " + MOST_LOOPS + " loops in one function are not supported");
                }
            }
        }
    }

    Section find(Token label) {
        Section section = sections.get(label.key());
        if (section == null) {
            throw label.error("the block " + label + " is not defined");
        }
        return section;
    }

    /** The reachable blocks, definitions before uses. */
    List<Section> order() {
        return dominators.order();
    }

    /** The reachable blocks as they are written. */
    List<Section> written() {
        return sections.values().stream().filter(dominators::isReachable).toList();
    }

    boolean dominates(Section above, Section below) {
        return dominators.dominates(above, below);
    }
}
