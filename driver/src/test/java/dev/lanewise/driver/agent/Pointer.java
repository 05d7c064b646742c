package dev.lanewise.driver.agent;

/**
 * A kernel's pointer argument, for code that stands in for the kernel.
 *
 * @param array an array of numbers
 * @param offset in bytes, from the array's first element
 */
public record Pointer(Object array, long offset) {}
