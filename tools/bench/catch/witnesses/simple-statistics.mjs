const OF_ONE_LIST = `mean meanSimple median medianAbsoluteDeviation mode modeFast min max extent sum sumSimple product variance
  sampleVariance standardDeviation sampleStandardDeviation sampleSkewness sampleKurtosis geometricMean harmonicMean logAverage
  rootMeanSquare interquartileRange coefficientOfVariation numericSort`;
const OF_SORTED = 'medianSorted modeSorted minSorted maxSorted extentSorted uniqueCountSorted';
const OF_TWO_LISTS =
  'sampleCorrelation sampleCovariance sampleRankCorrelation tTestTwoSample wilcoxonRankSum euclideanDistance';
const OF_LIST_AND_COUNT =
  'chunk ckmeans equalIntervalBreaks sumNthPowerDeviations tTest quantileRank combinations combinationsReplacement';
const OF_NUMBER = `errorFunction inverseErrorFunction gamma gammaln factorial logit probit sign bernoulliDistribution
  cumulativeStdNormalProbability cumulativeStdLogisticProbability`;
const OF_NUMBERS = 'addToMean subtractFromMean combineMeans combineVariances zScore relativeError approxEqual';

export default function witness(ss, { see, between, pick }) {
  const list = (length = between(0, 9)) => Array.from({ length }, () => between(0, 12));
  const each = (names, argumentsOf) => names.split(/\s+/).forEach((name) => see(() => ss[name](...argumentsOf())));
  for (let round = 0; round < 40; round++) {
    const length = between(1, 6);
    const points = list(length + 1).map((x, index) => [x + index, between(0, 9)]);
    each(OF_ONE_LIST, () => [list()]);
    each(OF_SORTED, () => [list().sort((a, b) => a - b)]);
    each(OF_TWO_LISTS, () => [list(length), list(length)]);
    each(OF_LIST_AND_COUNT, () => [list(length), between(1, 4)]);
    each(OF_NUMBER, () => [pick([-2.5, -1, -0.3, 0, 0.1, 0.5, 0.9, 1, 2, 4.5, 6])]);
    each(OF_NUMBERS, () => list(6));
    each('quantile', () => [list(), pick([0, 0.25, 0.5, 0.9, 1, [0.1, 0.5, 0.75]])]);
    each('linearRegression', () => [points]);
    each('permutationsHeap', () => [list(3)]);
    each('binomialDistribution', () => [between(1, 6), pick([0.2, 0.5])]);
    each('poissonDistribution', () => [between(0, 4)]);
    each('silhouette silhouetteMetric', () => [points, points.map((_, index) => index % 2)]);
    each('bisect', () => [(x) => x * x - length, 0, 5, 100, 0.001]);
    see(() => ss.rSquared(points, ss.linearRegressionLine({ m: length, b: 1 })));
    see(() => ss.kernelDensityEstimation(list(5))(3));
  }
}
