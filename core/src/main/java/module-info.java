/** The IR, its text form and its interpreter, and the interface to targets. */
@SuppressWarnings({"module", "requires-automatic"}) // Later modules, and fastutil, which has none.
module dev.lanewise.core {
    requires static transitive org.jspecify;
    requires it.unimi.dsi.fastutil;
    requires org.objectweb.asm.tree;
    requires org.objectweb.asm.tree.analysis;

    exports dev.lanewise.core;
    exports dev.lanewise.core.analysis;
    exports dev.lanewise.core.interpret;
    exports dev.lanewise.core.ir;
    exports dev.lanewise.core.target;
    exports dev.lanewise.core.text;
    exports dev.lanewise.core.bytecode to
            dev.lanewise.api,
            dev.lanewise.transforms;
    exports dev.lanewise.core.carried to
            dev.lanewise.transforms;
    exports dev.lanewise.core.dependence to
            dev.lanewise.transforms;
    exports dev.lanewise.core.evolution to
            dev.lanewise.transforms;
    exports dev.lanewise.core.opt to
            dev.lanewise.api,
            dev.lanewise.codegen,
            dev.lanewise.transforms,
            dev.lanewise.vplan;
}
