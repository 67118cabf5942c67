package dev.formiga.runtime.space;

import dev.formiga.runtime.codec.Encoder;
import java.io.IOException;
import java.util.List;

/** Real vectors with no bounds. Its points have no indices. */
public record RealSpace(List<String> variables) implements Space {
  static final int KIND = 4;

  /** Copies the names. */
  public RealSpace {
    variables = List.copyOf(variables);
  }

  @Override
  public int size() {
    return 0;
  }

  @Override
  public void point(int index, double[] point, int offset) {
    throw new IndexOutOfBoundsException("a continuous space has no members");
  }

  @Override
  public int locate(double[] point) {
    return -1;
  }

  @Override
  public boolean contains(double[] point) {
    for (int i = 0; i < variables.size(); i++) {
      if (!Double.isFinite(point[i])) return false;
    }
    return true;
  }

  @Override
  public void write(Encoder out) throws IOException {
    out.i32(KIND);
    out.texts(variables);
  }
}
