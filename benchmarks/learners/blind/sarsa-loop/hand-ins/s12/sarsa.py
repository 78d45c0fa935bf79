import random


def sarsa(env, episodes, gamma, alpha, epsilon, decay):
    acciones = list(range(env.action_space.n))
    q = {}
    for s in range(env.observation_space.n):
        for a in acciones:
            q[(s, a)] = 0.0

    def elegir(estado, eps):
        if random.random() < eps:
            return random.choice(acciones)
        return max(acciones, key=lambda a: q[(estado, a)])

    for ep in range(episodes):
        eps = epsilon * decay**ep
        estado, _ = env.reset()
        accion = elegir(estado, eps)
        fin = cortado = False
        while not (fin or cortado):
            siguiente, premio, fin, cortado, _ = env.step(accion)
            sig_accion = elegir(siguiente, eps)
            if fin:
                objetivo = premio
            else:
                objetivo = premio + gamma * q[(siguiente, sig_accion)]
            q[(estado, accion)] += alpha * (objetivo - q[(estado, accion)])
            estado, accion = siguiente, sig_accion
        return q
