package dev.formiga.control.geometry;

/** The coordinates in which a step is straight. */
public enum Coordinates {
  /** p − η·∇̃F. It must stop short of the boundary, so it crawls for tiny probabilities. */
  MIXTURE,

  /** p·exp(−η·∇F), normalised. Every η stays inside the simplex. */
  EXPONENTIAL
}
