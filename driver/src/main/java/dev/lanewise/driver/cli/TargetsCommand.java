package dev.lanewise.driver.cli;

import dev.lanewise.api.Target;
import dev.lanewise.runtime.Architecture;
import dev.lanewise.runtime.Cpu;
import dev.lanewise.runtime.UnsupportedHostException;
import java.io.PrintWriter;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "targets", description = "List the targets and CPUs, and name this machine's.")
final class TargetsCommand implements Runnable {
    @Spec CommandSpec spec;

    @Override
    public void run() {
        PrintWriter out = spec.commandLine().getOut();
        Predicate<Target> runsHere;
        try {
            Cpu cpu = Cpu.host();
            out.println(Target.NATIVE + ": " + Target.host());
            runsHere = target -> target.runsOn(cpu);
        } catch (UnsupportedHostException e) {
            out.println(Target.NATIVE + ": none, since " + e.getMessage());
            runsHere = _ -> false;
        }
        for (Architecture architecture : Architecture.values()) {
            out.println();
            out.println(architecture + ":");
            for (String name : Target.names(architecture)) {
                boolean runs = runsHere.test(Target.parse(name));
                out.println("  " + (runs ? "%-18s runs here".formatted(name) : name));
            }
        }
        out.println();
        out.println("Add a feature with +, as in x86-64-v3+avxvnni or armv8-a+dotprod.");
    }
}
