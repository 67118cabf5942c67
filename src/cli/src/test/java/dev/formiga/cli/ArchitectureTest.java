package dev.formiga.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;

@AnalyzeClasses(packages = "dev.formiga", importOptions = ImportOption.DoNotIncludeTests.class)
class ArchitectureTest {
  @ArchTest
  static final ArchRule MODULES_LOOK_ONLY_DOWN =
      layeredArchitecture()
          .consideringOnlyDependenciesInLayers()
          .layer("runtime")
          .definedBy("dev.formiga.runtime..")
          .layer("agent")
          .definedBy("dev.formiga.agent..")
          .layer("control")
          .definedBy("dev.formiga.control..")
          .layer("fleet")
          .definedBy("dev.formiga.fleet..")
          .layer("simulator")
          .definedBy("dev.formiga.simulator..")
          .layer("cli")
          .definedBy("dev.formiga.cli..")
          .whereLayer("runtime")
          .mayNotAccessAnyLayer()
          .whereLayer("agent")
          .mayOnlyAccessLayers("runtime")
          .whereLayer("control")
          .mayOnlyAccessLayers("runtime")
          .whereLayer("fleet")
          .mayOnlyAccessLayers("runtime", "agent", "control")
          .whereLayer("cli")
          .mayNotBeAccessedByAnyLayer();

  @ArchTest
  static final ArchRule THE_RUNTIME_NEEDS_ONLY_THE_JDK =
      classes()
          .that()
          .resideInAPackage("dev.formiga.runtime..")
          .should()
          .onlyDependOnClassesThat()
          .resideInAnyPackage("dev.formiga.runtime..", "java..", "org.jspecify..");

  @ArchTest
  static final ArchRule THE_AGENT_ADDS_ONLY_PAHO_AND_SLF4J =
      classes()
          .that()
          .resideInAPackage("dev.formiga.agent..")
          .should()
          .onlyDependOnClassesThat()
          .resideInAnyPackage(
              "dev.formiga.agent..",
              "dev.formiga.runtime..",
              "java..",
              "javax..",
              "org.jspecify..",
              "org.eclipse.paho..",
              "org.slf4j..");

  @ArchTest
  static final ArchRule PACKAGES_HAVE_NO_CYCLES =
      slices().matching("dev.formiga.(**)").should().beFreeOfCycles();

  @ArchTest
  static final ArchRule ONLY_COMMANDS_PRINT =
      noClasses()
          .that()
          .resideOutsideOfPackage("dev.formiga.cli..")
          .should(ACCESS_STANDARD_STREAMS);
}
