/** Programs that embed Lanewise. */
module dev.lanewise.examples {
    requires dev.lanewise.api;
}
