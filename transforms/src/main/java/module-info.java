/** The vectorizer, which needs no back end. */
module dev.lanewise.transforms {
    requires transitive dev.lanewise.vplan;

    exports dev.lanewise.transforms;
}
