package dev.formiga.runtime.law;

/** A law over finitely many actions. */
public interface FiniteLaw extends Law {
  @Override
  FiniteSampler sampler();
}
