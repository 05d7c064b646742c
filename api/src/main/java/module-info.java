/** Lanewise as a library. An embedder requires only this module. */
module dev.lanewise.api {
    requires transitive dev.lanewise.codegen;
    requires transitive dev.lanewise.runtime;
    requires transitive dev.lanewise.transforms;
    requires dev.lanewise.codegen.aarch64;
    requires dev.lanewise.codegen.x86;

    exports dev.lanewise.api;
}
