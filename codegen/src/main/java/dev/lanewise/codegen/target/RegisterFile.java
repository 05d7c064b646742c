package dev.lanewise.codegen.target;

import dev.lanewise.codegen.machine.Location;
import dev.lanewise.codegen.machine.Operand.StackSlot;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Register.Virtual;
import dev.lanewise.core.target.RegisterClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A target's registers and its C calling convention. Parameters that find no register take eight
 * bytes of stack each, in order.
 *
 * @param allocatable the registers of all classes, the most preferred first; the allocator itself
 *     puts off the callee-saved ones
 * @param arguments the registers that carry parameters, in order within each class
 * @param results the register of each class that carries a result
 */
public record RegisterFile(
        List<Physical> allocatable,
        List<Physical> calleeSaved,
        List<Physical> arguments,
        List<Physical> results) {
    public static List<Physical> numbered(RegisterClass registerClass, int... numbers) {
        return Arrays.stream(numbers).mapToObj(n -> new Physical(registerClass, n)).toList();
    }

    /** Where the caller puts each of the parameters. */
    public List<Location> locate(List<Virtual> parameters) {
        List<Physical> free = new ArrayList<>(arguments);
        List<Location> locations = new ArrayList<>();
        int stackBytes = 0;
        for (Virtual parameter : parameters) {
            List<Physical> candidates = only(parameter.registerClass(), free);
            if (candidates.isEmpty()) {
                locations.add(new StackSlot(StackSlot.Area.ARGUMENTS, stackBytes));
                stackBytes += Long.BYTES;
            } else {
                locations.add(candidates.getFirst());
                free.remove(candidates.getFirst());
            }
        }
        return locations;
    }

    /** How many registers of a class the allocator may use. */
    public int count(RegisterClass registerClass) {
        int count = 0;
        for (int i = 0; i < allocatable.size(); i++) {
            count += allocatable.get(i).registerClass() == registerClass ? 1 : 0;
        }
        return count;
    }

    public Physical result(RegisterClass registerClass) {
        return only(registerClass, results).getFirst();
    }

    /** Those of the registers that are in one class. */
    public static List<Physical> only(RegisterClass registerClass, List<Physical> registers) {
        List<Physical> found = new ArrayList<>(registers);
        found.removeIf(register -> register.registerClass() != registerClass);
        return found;
    }
}
