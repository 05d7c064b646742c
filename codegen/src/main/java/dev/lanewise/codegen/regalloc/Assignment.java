package dev.lanewise.codegen.regalloc;

import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.codegen.target.RegisterFile;
import dev.lanewise.core.target.RegisterClass;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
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

        /** All that have ever taken the register. */
        final List<Candidate> owners = new ArrayList<>();

        /**
         * The same by the start of each segment. It is made only once the register is fought over.
         */
        @Nullable NavigableMap<Integer, Candidate> segments;

        /** What it costs to take this register where another would do. */
        double reluctance;

        Track(Physical register) {
            this.register = register;
        }

        void add(Candidate owner) {
            owners.add(owner);
            LiveRange range = owner.variable().range;
            for (int i = 0; i < range.segments(); i++) {
                busy.set(range.start(i), range.end(i));
            }
            if (segments != null) {
                index(owner, segments);
            }
        }

        private static void index(Candidate owner, NavigableMap<Integer, Candidate> segments) {
            LiveRange range = owner.variable().range;
            for (int i = 0; i < range.segments(); i++) {
                segments.put(range.start(i), owner);
            }
        }

        private NavigableMap<Integer, Candidate> segments() {
            if (segments == null) {
                segments = new TreeMap<>();
                for (Candidate owner : owners) {
                    index(owner, segments);
                }
            }
            return segments;
        }

        void remove(LiveRange range) {
            for (int i = 0; i < range.segments(); i++) {
                busy.clear(range.start(i), range.end(i));
                segments().remove(range.start(i));
            }
        }

        /** The variables here between two points. */
        Collection<Candidate> ownersIn(int start, int end) {
            int from = busy.get(start) ? requireNonNull(segments().floorKey(start)) : start;
            return segments().subMap(from, end).values();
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
            double cost = evictionCost(track, candidate.variable(), least);
            if (cost < least) {
                cheapest = track;
                least = cost;
            }
        }
        if (cheapest == null) {
            fail(candidate.variable());
            return;
        }
        Set<Candidate> evicted = rivals(cheapest, candidate.variable().range);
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

    /** The worth of the best variable in the way, or any figure from the limit on. */
    private static double evictionCost(Track track, Variable variable, double limit) {
        if ((track.register.bit() & variable.allowed) == 0) {
            return Double.POSITIVE_INFINITY;
        }
        double cost = 0;
        for (int i = 0; i < variable.range.segments() && cost < limit; i++) {
            for (Candidate rival : track.ownersIn(variable.range.start(i), variable.range.end(i))) {
                cost = Math.max(cost, rival.worth());
                if (cost >= limit) {
                    break;
                }
            }
        }
        return cost;
    }

    private static Set<Candidate> rivals(Track track, LiveRange range) {
        Set<Candidate> rivals = new LinkedHashSet<>();
        for (int i = 0; i < range.segments(); i++) {
            rivals.addAll(track.ownersIn(range.start(i), range.end(i)));
        }
        return rivals;
    }

    private static void occupy(Track track, Candidate candidate) {
        track.add(candidate);
        candidate.variable().location = track.register;
    }

    private static void vacate(Track track, Variable variable) {
        track.remove(variable.range);
        variable.location = null;
    }
}
