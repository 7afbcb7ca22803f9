# Curves, each school's own level and slopes, and the years: less than admit fits.
suppressMessages(library(mgcv))
table <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
table$year <- factor(table$year)
table[c("lsat", "gpa")] <- scale(table[c("lsat", "gpa")])
model <- bam(
  result == "accepted" ~ s(lsat) + s(gpa) + s(year, bs = "re") + s(school, bs = "re") +
    s(school, lsat, bs = "re") + s(school, gpa, bs = "re"),
  binomial, table, discrete = TRUE, nthreads = parallel::detectCores()
)
cat(model$deviance, "\n")
