package dev.formiga.control.model.kernel;

/** Chooses the form of a kernel that suits many passes. */
public final class KernelCopies {
  private KernelCopies() {}

  /** See {@link Kernel#forManyPasses}. */
  public static Kernel of(Kernel kernel) {
    return kernel.forManyPasses();
  }
}
