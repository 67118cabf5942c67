package dev.formiga.runtime.law;

/** A sampler that can also list the probability of every action. */
public interface FiniteSampler extends Sampler {
  /** Writes c_t(·|state). Returns false where {@link #sample} would. */
  boolean probabilities(int step, double[] state, double[] probabilities);
}
