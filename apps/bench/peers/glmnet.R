# Times cv.glmnet on one workload. src/run/protocol.ts defines the request and the reports.
suppressMessages(library(glmnet))
request <- jsonlite::fromJSON(commandArgs(trailingOnly = TRUE)[1])

emit_report <- function(...) {
  cat("@", jsonlite::toJSON(list(...), auto_unbox = TRUE, digits = NA), "\n", sep = "")
  flush(stdout())
}

if (!is.null(request$probe)) {
  emit_report(note = as.character(packageVersion("glmnet")))
  quit()
}

read_array <- function(name, type) {
  path <- file.path(request$directory, name)
  readBin(path, type, n = file.size(path) / if (type == "double") 8 else 4, endian = "little")
}

layout <- jsonlite::fromJSON(file.path(request$directory, "layout.json"))
shape <- layout$shapes$X
X <- if ("X.rows" %in% layout$names) {
  new("dgCMatrix", i = read_array("X.rows", "integer"), p = read_array("X.starts", "integer"),
      x = read_array("X", "double"), Dim = shape)
} else {
  matrix(read_array("X", "double"), shape[1], shape[2])
}
y <- read_array("y", "double")
# The signed target of a Cox model is negative if the row is censored.
if (request$name == "cox") y <- cbind(time = abs(y), status = y > 0)
foldid <- read_array("fold", "integer") + 1
if (!is.null(request$options$penalty.factor)) {
  request$options$penalty.factor <- rep_len(request$options$penalty.factor, shape[2])
}
arguments <- c(alist(x = X, y = y, foldid = foldid), family = request$name, request$options)
read_clock <- function() if (request$cpu) sum(proc.time()[1:2]) else as.numeric(Sys.time())

# The fit repeats until it reaches both minimums, but no run starts after MAX_TOTAL_SECONDS.
# src/speed/time-workload.ts applies the same limits to tunekit.
MIN_RUN_COUNT <- 3
MIN_TOTAL_SECONDS <- 0.4
MAX_TOTAL_SECONDS <- 1.5

emit_report(activePhase = "fit")
times <- c()
while (length(times) == 0 ||
       (request$`repeat` && sum(times) < MAX_TOTAL_SECONDS &&
        (length(times) < MIN_RUN_COUNT || sum(times) < MIN_TOTAL_SECONDS))) {
  start <- read_clock()
  model <- suppressWarnings(do.call(cv.glmnet, arguments))
  times <- c(times, read_clock() - start)
}

emit_report(seconds = list(fit = min(times)))
if (file.exists("/proc/self/status")) emit_report(procStatus = paste(readLines("/proc/self/status"), collapse = "\n"))

# cv.glmnet's cvm is not comparable with the other CV losses: it interpolates each fold's path,
# weights folds by size and clips probabilities. The loss at lambda.min is recomputed here, untimed.
compute_cox_loss <- function(y, scores) {
  rows <- order(-y[, "time"])
  sum((log(cumsum(exp(scores[rows]))) - scores[rows])[y[rows, "status"] == 1])
}
compute_fold_loss <- function(k) {
  val <- foldid == k
  path <- list(x = X[!val, ], y = as.matrix(y)[!val, ], family = request$name, lambda = model$lambda[1:model$index[1]])
  fit <- suppressWarnings(do.call(glmnet, c(path, request$options)))
  if (request$name == "cox") {
    scores <- predict(fit, X, s = model$lambda.min)
    return((compute_cox_loss(y, scores) - compute_cox_loss(y[!val, ], scores[!val])) / sum(val))
  }
  scores <- matrix(predict(fit, X[val, ], s = model$lambda.min), sum(val))
  if (request$name == "gaussian") return(mean((scores - y[val])^2))
  if (request$name == "poisson") return(mean(poisson()$dev.resids(y[val], exp(scores), 1)) / 2)
  if (request$name == "binomial") scores <- cbind(0, scores)
  scores <- scores - apply(scores, 1, max)
  mean(log(rowSums(exp(scores))) - scores[cbind(seq_len(sum(val)), y[val] + 1)])
}
emit_report(cvLoss = mean(sapply(unique(foldid), compute_fold_loss)))
