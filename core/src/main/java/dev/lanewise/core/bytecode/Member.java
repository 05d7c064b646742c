package dev.lanewise.core.bytecode;

/** A field or a method as an instruction names it. The owner's name has slashes. */
public record Member(String owner, String name, String descriptor) {}
