package dev.formiga.control.model.plants.linear;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.model.LinearGaussianStep;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.MultivariateNormal;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.Plant;
import dev.formiga.control.yaml.EquationsReader;
import dev.formiga.control.yaml.Matrix;
import dev.formiga.control.yaml.Node;
import dev.formiga.runtime.space.RealSpace;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * x' = A x + B u + e, with e ~ Normal(0, noise). The variables are x1, x2, ... and u1, u2, ...
 * unless the scenario names them. A plant that is only filtered has a B with no columns.
 */
public record LinearPlant(
    RealSpace states, RealSpace actions, SimpleMatrix a, SimpleMatrix b, SimpleMatrix noise)
    implements Plant, LinearModel {

  public static LinearPlant read(Node node) {
    node.allow("type", "A", "B", "noise", "states", "actions");
    Matrix a = Matrix.read(node.get("A"));
    int n = a.rows();
    a.require(n, n, node.get("A"));
    SimpleMatrix b = new SimpleMatrix(n, 0);
    if (node.has("B")) {
      Matrix given = Matrix.read(node.get("B"));
      b = new SimpleMatrix(given.require(n, given.columns(), node.get("B")).values());
    }
    Limits.require(
        node.place(),
        Math.max(n, b.getNumCols()),
        Limits.VARIABLES,
        "variables",
        "Reduce the model");
    Set<String> taken = new HashSet<>();
    return new LinearPlant(
        names(node, "states", "x", n, taken),
        names(node, "actions", "u", b.getNumCols(), taken),
        new SimpleMatrix(a.values()),
        b,
        MultivariateNormal.covariance(node.get("noise"), n));
  }

  private static RealSpace names(
      Node plant, String key, String prefix, int count, Set<String> taken) {
    List<String> names =
        plant.has(key)
            ? plant.get(key).texts(count)
            : IntStream.rangeClosed(1, count).mapToObj(i -> prefix + i).toList();
    for (String name : names) EquationsReader.claim(name, plant.near(key), taken);
    return new RealSpace(names);
  }

  @Override
  public Dynamics dynamics(OperatingConditions conditions) {
    return new LinearDynamics(this);
  }

  @Override
  public Optional<LinearModel> linearModel() {
    return Optional.of(this);
  }

  @Override
  public Optional<LinearGaussianStep> linearGaussianStep() {
    return Optional.of(
        (t, estimate, actionMean, actionStd, out) -> {
          nextMean(estimate, actionMean, out.mean().data);
          out.a().setTo(a.getDDRM());
          out.q().setTo(noise.getDDRM());
          out.actionEffect().setTo(b.getDDRM());
          CommonOps_DDRM.multCols(out.actionEffect(), actionStd);
        });
  }
}
