/** Scenarios, synthesis, filters and information geometry. */
@SuppressWarnings("module") // The modules that it exports to are compiled later.
module dev.formiga.control {
  requires transitive dev.formiga.runtime;
  requires commons.math3;
  requires de.siegmar.fastcsv;
  requires ejml.core;
  requires ejml.ddense;
  requires ejml.dsparse;
  requires ejml.simple;
  requires java.desktop;
  requires npy;
  requires org.apache.commons.numbers.gamma;
  requires org.apache.commons.rng.api;
  requires org.apache.commons.rng.sampling;
  requires org.apache.commons.statistics.distribution;
  requires org.apache.commons.text;
  requires org.objectweb.asm;
  requires org.snakeyaml.engine;
  requires static org.jspecify;

  exports dev.formiga.control;
  exports dev.formiga.control.compute;
  exports dev.formiga.control.dynamics;
  exports dev.formiga.control.filter;
  exports dev.formiga.control.fit;
  exports dev.formiga.control.geometry;
  exports dev.formiga.control.io;
  exports dev.formiga.control.model;
  exports dev.formiga.control.model.kernel;
  exports dev.formiga.control.model.plants.equations;
  exports dev.formiga.control.model.plants.graph;
  exports dev.formiga.control.model.plants.grid;
  exports dev.formiga.control.model.plants.linear;
  exports dev.formiga.control.model.plants.markov;
  exports dev.formiga.control.replan;
  exports dev.formiga.control.scenario;
  exports dev.formiga.control.yaml;

  // These are for Formiga's own modules, and may change in any version.
  exports dev.formiga.control.check to
      dev.formiga.fleet,
      dev.formiga.simulator,
      dev.formiga.cli;
  exports dev.formiga.control.export to
      dev.formiga.cli;
  exports dev.formiga.control.export.c to
      dev.formiga.cli;
  exports dev.formiga.control.expr to
      dev.formiga.cli,
      dev.formiga.fleet,
      dev.formiga.simulator;
  exports dev.formiga.control.feedback to
      dev.formiga.cli,
      dev.formiga.fleet,
      dev.formiga.simulator;
  exports dev.formiga.control.filter.output to
      dev.formiga.fleet,
      dev.formiga.cli;
  exports dev.formiga.control.internal.files to
      dev.formiga.fleet,
      dev.formiga.simulator,
      dev.formiga.cli;
  exports dev.formiga.control.internal.input to
      dev.formiga.fleet,
      dev.formiga.simulator,
      dev.formiga.cli;
  exports dev.formiga.control.internal.numerics to
      dev.formiga.fleet,
      dev.formiga.simulator;
  exports dev.formiga.control.internal.threads to
      dev.formiga.simulator;
  exports dev.formiga.control.model.cost to
      dev.formiga.simulator;
  exports dev.formiga.control.model.density to
      dev.formiga.fleet,
      dev.formiga.simulator;
  exports dev.formiga.control.model.floor to
      dev.formiga.simulator;
  exports dev.formiga.control.model.objective to
      dev.formiga.fleet,
      dev.formiga.simulator;
  exports dev.formiga.control.model.population to
      dev.formiga.fleet,
      dev.formiga.cli,
      dev.formiga.simulator;
  exports dev.formiga.control.solve.population to
      dev.formiga.simulator;
  exports dev.formiga.control.model.output to
      dev.formiga.fleet,
      dev.formiga.cli,
      dev.formiga.simulator;
  exports dev.formiga.control.sampling to
      dev.formiga.fleet,
      dev.formiga.simulator;
  exports dev.formiga.control.solve to
      dev.formiga.fleet,
      dev.formiga.simulator,
      dev.formiga.cli;
  exports dev.formiga.control.solve.affine to
      dev.formiga.simulator;
  exports dev.formiga.control.solve.finite to
      dev.formiga.fleet,
      dev.formiga.simulator;
  exports dev.formiga.control.solve.moments to
      dev.formiga.simulator;
  exports dev.formiga.control.solve.linear to
      dev.formiga.simulator;
  exports dev.formiga.control.solve.linearpath to
      dev.formiga.simulator;
  exports dev.formiga.control.wiring to
      dev.formiga.fleet,
      dev.formiga.cli;
  exports dev.formiga.control.solve.parametric to
      dev.formiga.fleet,
      dev.formiga.simulator;
}
