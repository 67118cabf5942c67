package dev.formiga.control.solve.finite;

/** Takes a step's law, one projected block at a time. Threads call it with different blocks. */
public interface LawSink {
  /** Drops the law. */
  LawSink NONE = block -> {};

  /** Takes c(u|x) for the block's states. */
  void accept(StateBlock block);

  /** Copies the law into a table laid out as [u][x]. */
  static LawSink into(double[][] table) {
    return block -> {
      for (int u = 0; u < table.length; u++)
        System.arraycopy(block.law[u], 0, table[u], block.first(), block.count());
    };
  }
}
