/** Loads controllers and draws actions from them. It needs only the JDK. */
@SuppressWarnings("module") // The modules that it exports to are compiled later.
module dev.formiga.runtime {
  requires static org.jspecify;

  exports dev.formiga.runtime;
  exports dev.formiga.runtime.space;
  exports dev.formiga.runtime.wire;

  // These are for Formiga's own modules, and may change in any version.
  exports dev.formiga.runtime.codec to
      dev.formiga.agent,
      dev.formiga.control,
      dev.formiga.fleet;
  exports dev.formiga.runtime.expr to
      dev.formiga.control,
      dev.formiga.simulator,
      dev.formiga.fleet;
  exports dev.formiga.runtime.files to
      dev.formiga.control,
      dev.formiga.agent,
      dev.formiga.fleet,
      dev.formiga.simulator,
      dev.formiga.cli;
  exports dev.formiga.runtime.gate to
      dev.formiga.fleet;
  exports dev.formiga.runtime.law to
      dev.formiga.control,
      dev.formiga.fleet,
      dev.formiga.simulator,
      dev.formiga.cli;
}
