package dev.formiga.control.model.plants.equations;

import java.util.List;

/**
 * The values that equations read, for a block of items. Each of the first slots has a column, and
 * each of the others has one value for all items.
 */
final class SlotBlock {
  final List<String> slots;
  final double[][] columns;

  /** The common values, each at its slot's number. */
  final double[] common;

  /** The number of items in use. */
  int count;

  SlotBlock(List<String> slots, int columnSlots, int capacity) {
    this.slots = slots;
    columns = new double[columnSlots][capacity];
    common = new double[slots.size()];
    count = capacity;
  }

  /** Sets the last slot, which is t. */
  void setStep(int t) {
    common[common.length - 1] = t;
  }

  /** Sets an item's values in the slots from {@code first} on. */
  void set(int item, int first, double[] values) {
    for (int k = 0; k < values.length; k++) columns[first + k][item] = values[k];
  }

  /** All of an item's values, in a new array. */
  double[] point(int item) {
    double[] point = common.clone();
    for (int slot = 0; slot < columns.length; slot++) point[slot] = columns[slot][item];
    return point;
  }
}
