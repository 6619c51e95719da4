"""The one check of an operation, used when it is proposed and again when it is applied."""

from teachers_aid.validation.assessment import Assessment, Problem
from teachers_aid.validation.builder import PlanBuilder
from teachers_aid.validation.checker import PlanChecker, Restoration
from teachers_aid.validation.projection import Row
from teachers_aid.validation.step import Step

__all__ = ["Assessment", "PlanBuilder", "PlanChecker", "Problem", "Restoration", "Row", "Step"]
