/** The stages that all back ends share, and what they produce. */
@SuppressWarnings("module") // The back ends are built later.
module dev.lanewise.codegen {
    requires transitive dev.lanewise.core;

    exports dev.lanewise.codegen;
    exports dev.lanewise.codegen.object;
    exports dev.lanewise.codegen.cost to
            dev.lanewise.codegen.aarch64,
            dev.lanewise.codegen.x86;
    exports dev.lanewise.codegen.machine to
            dev.lanewise.codegen.aarch64,
            dev.lanewise.codegen.x86;
    exports dev.lanewise.codegen.target to
            dev.lanewise.api,
            dev.lanewise.codegen.aarch64,
            dev.lanewise.codegen.x86;
}
