package dev.formiga.control.model.output;

/**
 * One of a scenario's requirements that readings can be checked against while a fleet runs: a
 * {@code never} condition on a shared plant, or a {@code fleet_never} condition.
 *
 * @param text the condition as it was stated
 * @param onTotals whether it is about the totals of the fleet's outputs, and not about the state
 */
public record LiveCondition(String name, String text, boolean onTotals) {}
