package dev.formiga.control.export.c;

import java.io.IOException;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Each step's numbers, with those that several steps have in common kept once. */
final class DistinctSteps<T extends Buffer> {
  private final List<T> distinct = new ArrayList<>();
  private final int[] blockOfStep;

  DistinctSteps(int steps, IntFunction<T> ofStep) {
    Map<T, Integer> numbers = new HashMap<>();
    blockOfStep = new int[steps];
    for (int step = 0; step < steps; step++) {
      T block = ofStep.apply(step);
      blockOfStep[step] = numbers.computeIfAbsent(block, key -> distinct.size());
      if (blockOfStep[step] == distinct.size()) distinct.add(block);
      CHeader.requireSize((double) distinct.size() * length());
    }
  }

  /** The numbers in a block. */
  int length() {
    return distinct.get(0).limit();
  }

  /** The numbers in all distinct blocks. */
  int total() {
    return distinct.size() * length();
  }

  /** The block that holds one of the {@link #total} numbers. */
  T holding(int index) {
    return distinct.get(index / length());
  }

  /** Writes a table of steps if one is needed, and returns C for the address of a step's block. */
  String address(CSource c, String array) throws IOException {
    if (distinct.size() == 1) return "formiga_" + array;
    String block = "step";
    if (distinct.size() < blockOfStep.length) {
      c.ints(array + "_of_step", blockOfStep.length, step -> blockOfStep[step]);
      block = "formiga_int_at(formiga_" + array + "_of_step + step)";
    }
    return "formiga_" + array + " + " + block + " * INT32_C(" + length() + ")";
  }
}
