package dev.lanewise.codegen.regalloc;

import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.codegen.target.RegisterFile;
import dev.lanewise.core.target.RegisterClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to give every variable of a register class a register.
 *
 * <p>Variables that work in each innermost loop in which they live choose first, so what merely
 * lives across a loop never costs it a register. The loop's temporaries go in the order of their
 * starts, which packs them into the fewest registers. One that finds none free may evict variables
 * that matter less.
 */
final class Assignment {
    /** A register, and the variable in it at each point. */
    private static final class Track {
        final Physical register;
        final BitSet busy = new BitSet();

        /** The points at which segments start, and at each of those the segment's owner. */
        final BitSet starts = new BitSet();

        @Nullable Candidate[] owners = {};

        /** What it costs to take this register where another would do. */
        double reluctance;

        Track(Physical register) {
            this.register = register;
        }

        void own(int start, int end, Candidate owner) {
            busy.set(start, end);
            starts.set(start);
            owners = start < owners.length ? owners : Arrays.copyOf(owners, 2 * end);
            owners[start] = owner;
        }

        /** The variables here at any point of a range, in order and perhaps several times. */
        List<Candidate> ownersIn(LiveRange range) {
            List<Candidate> found = new ArrayList<>();
            for (int i = 0; i < range.segments(); i++) {
                int start = range.start(i);
                int at = busy.get(start) ? starts.previousSetBit(start) : starts.nextSetBit(start);
                for (; at >= 0 && at < range.end(i); at = starts.nextSetBit(at + 1)) {
                    found.add(requireNonNull(owners[at]));
                }
            }
            return found;
        }

        boolean isFree(LiveRange range) {
            for (int i = 0; i < range.segments(); i++) {
                int next = busy.nextSetBit(range.start(i));
                if (next >= 0 && next < range.end(i)) {
                    return false;
                }
            }
            return true;
        }
    }

    /**
     * A variable and its claim to a register.
     *
     * @param turn the group in which it chooses
     * @param worth what evicting it would cost for each point that this frees
     */
    private record Candidate(Variable variable, Turn turn, double worth)
            implements Comparable<Candidate> {
        /** The order of choosing. */
        @Override
        public int compareTo(Candidate other) {
            if (turn != other.turn) {
                return turn.compareTo(other.turn);
            }
            return turn == Turn.LOOP_TEMPORARY
                    ? Integer.compare(variable.range.start(0), other.variable.range.start(0))
                    : Double.compare(other.worth, worth);
        }
    }

    private enum Turn {
        FIXED,
        LOOP_TEMPORARY,
        LOOP_WIDE,
        /** Copied to or from a fixed register, as a parameter is. */
        HINTED,
        OTHER
    }

    /** More than the weights of any function add up to. */
    private static final double OVERRIDING = 1e30;

    /** A constant needs no slot and no store. */
    private static final double REMAKING_DISCOUNT = 0.5;

    private final List<Track> tracks = new ArrayList<>();
    private final List<Variable> failed = new ArrayList<>();

    private Assignment(RegisterClass registerClass, RegisterFile registers) {
        long saved = 0;
        for (Physical register : RegisterFile.only(registerClass, registers.calleeSaved())) {
            saved |= register.bit();
        }
        for (Physical register : RegisterFile.only(registerClass, registers.allocatable())) {
            Track track = new Track(register);
            track.reluctance = (saved & register.bit()) != 0 ? OVERRIDING : 0;
            tracks.add(track);
        }
    }

    /** Sets the location of each variable that gets a register, and returns the others. */
    static List<Variable> run(
            List<Variable> variables,
            RegisterClass registerClass,
            List<Liveness.Hazard> hazards,
            RegisterFile registers) {
        List<Candidate> queue = new ArrayList<>();
        for (Variable variable : variables) {
            if (variable.registerClass() == registerClass
                    && !variable.isSpilled()
                    && variable.range.segments() > 0) {
                variable.location = null;
                queue.add(new Candidate(variable, turnOf(variable), worthOf(variable)));
            }
        }
        if (queue.isEmpty()) {
            return List.of();
        }
        Collections.sort(queue);
        Assignment assignment = new Assignment(registerClass, registers);
        assignment.reserve(queue, hazards);
        queue.forEach(assignment::assign);
        return assignment.failed;
    }

    private static Turn turnOf(Variable variable) {
        if (variable.isFixed()) {
            return Turn.FIXED;
        }
        if (variable.activity.servesLoops()) {
            return variable.activity.crossesBlocks() ? Turn.LOOP_WIDE : Turn.LOOP_TEMPORARY;
        }
        for (Variable partner : variable.partners) {
            if (partner.isFixed()) {
                return Turn.HINTED;
            }
        }
        return Turn.OTHER;
    }

    private static double worthOf(Variable variable) {
        if (variable.state == Variable.State.MOMENTARY) {
            return Double.POSITIVE_INFINITY;
        }
        return variable.activity.density(variable.range)
                * (variable.constant != null ? REMAKING_DISCOUNT : 1)
                * (variable.activity.servesLoops() ? OVERRIDING : 1);
    }

    /** Takes the registers that instructions insist on, and leaves those as the last choices. */
    private void reserve(List<Candidate> queue, List<Liveness.Hazard> hazards) {
        for (Candidate candidate : queue) {
            Variable variable = candidate.variable();
            if (!variable.isFixed()) {
                break;
            }
            Track track = freeTrack(variable);
            if (track == null) {
                throw new IllegalStateException("a fixed register is reserved or is named twice");
            }
            occupy(track, candidate);
            for (Variable partner : variable.partners) {
                track.reluctance += partner.activity.weight();
            }
        }
        for (Liveness.Hazard hazard : hazards) {
            for (Track track : tracks) {
                if (hazard.clobber().covers(track.register) && !track.busy.get(hazard.point())) {
                    occupy(track, blocker(track, hazard.point()));
                }
            }
        }
        tracks.sort(Comparator.comparingDouble(track -> track.reluctance));
    }

    /** Stands for the garbage that a clobber leaves. */
    private static Candidate blocker(Track track, int point) {
        Storage storage = new Storage(track.register.registerClass(), 1, false);
        Variable garbage =
                new Variable(-1, storage, track.register.bit(), Variable.State.MOMENTARY);
        garbage.range.prepend(point, point + 1);
        return new Candidate(garbage, Turn.FIXED, Double.POSITIVE_INFINITY);
    }

    private void assign(Candidate candidate) {
        if (candidate.turn() == Turn.FIXED || occupyFree(candidate)) {
            return;
        }
        Track cheapest = null;
        double least = candidate.worth();
        for (Track track : tracks) {
            double cost = evictionCost(track, candidate.variable());
            if (cost < least) {
                cheapest = track;
                least = cost;
            }
        }
        if (cheapest == null) {
            fail(candidate.variable());
            return;
        }
        Set<Candidate> evicted = new LinkedHashSet<>(cheapest.ownersIn(candidate.variable().range));
        for (Candidate rival : evicted) {
            vacate(cheapest, rival.variable());
        }
        occupy(cheapest, candidate);
        for (Candidate rival : evicted) {
            if (!occupyFree(rival)) {
                fail(rival.variable());
            }
        }
    }

    private void fail(Variable variable) {
        if (variable.state == Variable.State.MOMENTARY) {
            throw new IllegalStateException("an instruction needs more registers than there are");
        }
        failed.add(variable);
    }

    private boolean occupyFree(Candidate candidate) {
        Track track = freeTrack(candidate.variable());
        if (track != null) {
            occupy(track, candidate);
        }
        return track != null;
    }

    /** The register of a variable that this one is copied to or from, or else the first free. */
    private @Nullable Track freeTrack(Variable variable) {
        long hints = 0;
        for (Variable partner : variable.partners) {
            hints |= partner.isFixed() ? partner.allowed : 0;
            hints |= partner.location instanceof Physical register ? register.bit() : 0;
        }
        Track hinted = hints == 0 ? null : firstFree(variable, hints & variable.allowed);
        return hinted != null ? hinted : firstFree(variable, variable.allowed);
    }

    private @Nullable Track firstFree(Variable variable, long choices) {
        for (Track track : tracks) {
            if ((track.register.bit() & choices) != 0 && track.isFree(variable.range)) {
                return track;
            }
        }
        return null;
    }

    private static double evictionCost(Track track, Variable variable) {
        if ((track.register.bit() & variable.allowed) == 0) {
            return Double.POSITIVE_INFINITY;
        }
        double cost = 0;
        for (Candidate rival : track.ownersIn(variable.range)) {
            cost = Math.max(cost, rival.worth());
        }
        return cost;
    }

    private static void occupy(Track track, Candidate candidate) {
        LiveRange range = candidate.variable().range;
        for (int i = 0; i < range.segments(); i++) {
            track.own(range.start(i), range.end(i), candidate);
        }
        candidate.variable().location = track.register;
    }

    private static void vacate(Track track, Variable variable) {
        for (int i = 0; i < variable.range.segments(); i++) {
            track.busy.clear(variable.range.start(i), variable.range.end(i));
            track.starts.clear(variable.range.start(i));
        }
        variable.location = null;
    }
}
