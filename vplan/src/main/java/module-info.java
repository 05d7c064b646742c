/** Plans, for those who write a pass of their own. */
module dev.lanewise.vplan {
    requires transitive dev.lanewise.core;

    exports dev.lanewise.vplan;
}
