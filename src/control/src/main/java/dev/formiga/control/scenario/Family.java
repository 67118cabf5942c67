package dev.formiga.control.scenario;

import dev.formiga.control.io.Node;
import dev.formiga.control.plant.Gaussian;
import dev.formiga.control.plant.LinearPlant;
import dev.formiga.control.plant.Plant;
import org.ejml.simple.SimpleMatrix;

/** A scenario's {@code controller}: the laws that synthesis may choose from. */
public sealed interface Family {
  /** Any law. */
  Family FREE = new Free();

  /** Any law. */
  record Free() implements Family {}

  /** Linear laws whose covariance is given. */
  record FixedCovariance(SimpleMatrix covariance) implements Family {}

  /** Reads the section. */
  static Family read(Node node, Plant plant) {
    if (plant instanceof LinearPlant) {
      Node given = node.allow("covariance").get("covariance");
      return new FixedCovariance(
          Gaussian.requireDefinite(Gaussian.covariance(given, plant.actions().dimension()), given));
    }
    node.allow("family").get("family").choice("free");
    return FREE;
  }
}
