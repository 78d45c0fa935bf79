import random

def eGreedy(qs, eps):
    if random.random() < eps:
        return random.randint(0, len(qs)-1)
    return qs.index(max(qs))

def sarsa(env, n, discount_factor, alpha, epsilon):
    qtab = [[0.0]*env.nA for _ in range(env.nS)]
    count = 0
    while count < n:
        S = env.reset()
        A = eGreedy(qtab[S], epsilon)
        finished = False
        while finished == False:
            S_, R, finished, info = env.step(A)
            A_ = eGreedy(qtab[S_], epsilon)
            if finished:
                qtab[S][A] = qtab[S][A] + alpha*(R - qtab[S][A])
            else:
                qtab[S][A] = qtab[S][A] + alpha*(R + discount_factor*qtab[S_][A_] - qtab[S][A])
            S = S_
        count += 1
        #print(count, qtab[0])
    return qtab
