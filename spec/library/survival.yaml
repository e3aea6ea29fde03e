title: Survival analysis

functions:
  km: {does: "Kaplan-Meier curves with their medians, and log-rank or Wilcoxon tests.",
    oracle: "statsmodels' `SurvfuncRight` and `survdiff`, and SciPy's `ecdf`",
    differs: "`T` is the test and `T_GROUPS_OE` the table of groups. The log-log interval is right, as is that table with
      strata or over two groups. NaN in a column of groups or strata is an error."}
  cox: {does: Cox's proportional hazards model., oracle: "statsmodels' `PHReg`",
    differs: "Its standard errors, p-values, intervals, covariance and tests are right. `mii` has no effect."}
